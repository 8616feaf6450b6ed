"""Runs the linters over every tracked file. Takes a build folder with compile_commands.json."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def tracked(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns]
    return subprocess.check_output(command, cwd=ROOT, text=True).splitlines()


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode != 0:
        print(shlex.join(command[:3]), "failed:", result.stdout, result.stderr, sep="\n")
    return result.returncode == 0


def tidy_commands(build: Path) -> list[list[str]]:
    """One for each C++ file. A .cu file is checked as it is compiled for the CPU backend."""
    flags: set[str] = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if entry["file"].endswith(".cxx"):
            found = re.findall(r"(?:-I|-isystem )(\S+)", entry["command"])
            flags |= {("-I" if path.startswith(str(ROOT)) else "-isystem") + path for path in found}
    has_cuda = any(Path(flag[8:], "cuda_runtime_api.h").exists() for flag in flags)
    compile_as = ["-xc++", "-std=c++17", "-DWINNOW_HAS_CUDA=0", "-DHAS_CUDA=0", *sorted(flags)]
    tidy = ["clang-tidy-19", "--quiet", f"--header-filter=^{ROOT}/[A-Z]"]

    commands = []
    for name in tracked("*.cxx", "*.cu"):
        text = (ROOT / name).read_text()
        on_cuda_runtime = "/Cuda/" in name or "<cuda_runtime" in text
        needs_nvcc = name.endswith(".cu") and re.search("__global__|<cub/|<<<", text)
        if needs_nvcc or "<viskores/" in text or (on_cuda_runtime and not has_cuda):
            print(f"clang-tidy cannot compile {name} here, and leaves it out")
        else:
            commands.append([tidy[0], str(ROOT / name), *tidy[1:], "--", *compile_as])
    return commands


def main() -> int:
    python = tracked("*.py")
    source = [name for name in python if not re.match("Testing/(?!Benchmarks)", name)]
    commands = [
        ["clang-format-19", "--dry-run", "--Werror", *tracked("*.h", "*.c", "*.cxx", "*.cu")],
        ["ruff", "check", *python],
        ["ruff", "format", "--check", *python],
        ["mypy", *source],
        *tidy_commands(Path(sys.argv[1])),
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, commands)).count(False)
    print(f"Lint: {failures} of {len(commands)} checks failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
