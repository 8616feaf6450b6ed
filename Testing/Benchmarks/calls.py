"""Times everyday Python calls beside the best installed peer, and prints the worst ratio first.

Exits with 1 if a call failed or a result differs from its peer's. A slow call is only reported.
"""

import argparse
import fnmatch
import json
import sys
import time
from dataclasses import asdict
from pathlib import Path

from vtkwinnow import vtkWinnowRuntime
from winnowbench import filters, machine
from winnowbench.calls import ROWS, inputs
from winnowbench.calls.report import line, render
from winnowbench.calls.timer import Result, Timer


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--rows", nargs="+", default=["*"], metavar="PATTERN", help="such as 'merge/*'")
    add("--skip", nargs="+", default=[], metavar="PATTERN", help="rows to leave out")
    add("--list", action="store_true", help="print the rows' names, and stop")
    add("--sizes", nargs="+", type=float, default=[1e3, 1e5, 2e6, 3e7], metavar="ITEMS")
    add("--threads", type=int, default=0, metavar="N", help="default: all; 1 times by CPU time")
    add("--backends", nargs="+", choices=["cpu", "cuda", "auto"], help="default: all usable ones")
    add("--limit", type=float, default=2, metavar="SECONDS", help="for a row at one size")
    add("--budget", type=float, default=float("inf"), metavar="SECONDS", help="for the whole run")
    add("--out", type=Path, default=Path("build/calls"), metavar="DIR", help="for the reports")
    return parser.parse_args()


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)


def main() -> int:
    chosen = _parse()
    names = [n for n in ROWS if _matches(n, chosen.rows) and not _matches(n, chosen.skip)]
    if not names:
        raise SystemExit("No row has such a name; --list prints them.")
    if chosen.list:
        print("\n".join(names))
        return 0
    filters.use_threads(chosen.threads)
    backends = chosen.backends or (
        ["cpu", "cuda", "auto"] if vtkWinnowRuntime.IsCUDAAvailable() else ["cpu"]
    )
    is_serial = chosen.threads == 1 and backends == ["cpu"]
    timer = Timer(backends, chosen.limit, time.process_time if is_serial else time.perf_counter)
    described = machine.describe(chosen.threads)
    chosen.out.mkdir(parents=True, exist_ok=True)
    end = time.perf_counter() + chosen.budget
    results: list[Result] = []
    sizes = sorted(map(int, chosen.sizes))
    for size in sizes:
        for name in names:
            if time.perf_counter() > end:
                break
            results.append(timer.measure(name, ROWS[name], size))
            print(line(results[-1]), file=sys.stderr, flush=True)
            saved = {"machine": described, "results": list(map(asdict, results))}
            (chosen.out / "calls.json").write_text(json.dumps(saved))
            (chosen.out / "calls.md").write_text(render(results))
        inputs.forget()
    print(render(results))
    if left := len(sizes) * len(names) - len(results):
        print(f"The budget ran out with {left} rows to go.")
    return int(any(result.failures for result in results))


if __name__ == "__main__":
    sys.exit(main())
