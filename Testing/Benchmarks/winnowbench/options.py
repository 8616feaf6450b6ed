"""The command line."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    suites: Sequence[str]
    only: Sequence[str]
    divisor: int
    repeat: int
    threads: int
    peers: bool
    frames: bool
    out: Path
    programs: Sequence[Path]

    def selects(self, name: str) -> bool:
        return not self.only or name in self.only


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parse(description: str, suites: Sequence[str]) -> Options:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--suite", nargs="+", choices=[*suites, "all"], default=["standard"])
    add("--only", nargs="+", default=[], metavar="NAME", help="run only these jobs")
    add("--divisor", type=_positive, default=1, metavar="N", help="divide each input's side by N")
    add("--repeat", type=_positive, default=5, metavar="N", help="timed runs; slow jobs get fewer")
    add("--threads", type=_positive, metavar="N", help="for Winnow and stock (default: all cores)")
    add("--no-peers", action="store_true", help="only the two backends, checked against each other")
    add("--frames", action="store_true", help="time drags to the picture too; this needs OpenGL")
    add("--out", type=Path, default=Path("build/benchmark"), metavar="DIR", help="for the reports")
    add(
        "--programs",
        default=os.environ.get("WINNOW_BENCHMARK_PROGRAMS", ""),
        metavar="DIR[:DIR]",
        help="where to look for the programs that it calls, before the build's bin/ "
        "(default: $WINNOW_BENCHMARK_PROGRAMS)",
    )
    given = parser.parse_args()
    return Options(
        suites=[name for name in suites if name in given.suite or "all" in given.suite],
        only=given.only,
        divisor=given.divisor,
        repeat=given.repeat,
        threads=given.threads or 0,
        peers=not given.no_peers,
        frames=given.frames,
        out=given.out,
        programs=[Path(folder) for folder in given.programs.split(os.pathsep) if folder],
    )
