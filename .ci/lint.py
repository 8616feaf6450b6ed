"""Runs the linters over every tracked file. Takes a build folder with compile_commands.json."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
FOR_NVCC_ALONE = {
    "Core/Runtime/Cuda/Probe.cu",
    "Testing/Benchmarks/Primitives.cu",
    "Testing/Core/PortalLoads.cu",
}
LIBRARIES = "Core", "Filters", "Rendering", "Plugin/Overrides", "Plugin", "Testing/Core"


def tracked(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns]
    return subprocess.check_output(command, cwd=ROOT, text=True).splitlines()


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode != 0:
        print(shlex.join(command[:2]), "failed:", result.stdout, result.stderr, sep="\n")
    return result.returncode == 0


def build_flags(build: Path) -> list[str]:
    flags: set[str] = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if entry["file"].endswith(".cxx"):
            found = re.findall(r"(?:-I|-isystem )(\S+)", entry["command"])
            flags |= {("-I" if path.startswith(str(ROOT)) else "-isystem") + path for path in found}
            flags |= set(re.findall(r"-DWINNOW_VTK_\S+", entry["command"]))
    if nvcc := shutil.which("nvcc"):
        flags.add(f"-isystem{Path(nvcc).resolve().parents[1]}/include")
    return sorted(flags)


def language_flags(name: str, scratch: Path) -> list[str] | None:
    """None if the file's headers are not installed. A .cu file for both backends is read as C++."""
    text = (ROOT / name).read_text()
    nvcc = shutil.which("nvcc")
    if not nvcc and ("/Cuda/" in name or "<cuda_runtime" in text or name in FOR_NVCC_ALONE):
        return None
    if nvcc and name in FOR_NVCC_ALONE:
        # clang 19 includes this header, which CUDA 13 no longer has.
        (scratch / "texture_fetch_functions.h").touch()
        toolkit = f"--cuda-path={Path(nvcc).resolve().parents[1]}"
        return ["-xcuda", "--cuda-host-only", "-nocudalib", toolkit, f"-I{scratch}"]
    if name.startswith("Examples/ParaViewFilter"):
        # Its own build generates this header.
        (scratch / "MeshPeaksFiltersModule.h").write_text("#define MESHPEAKSFILTERS_EXPORT\n")
        return ["-xc++", f"-isystem{scratch}"]
    return ["-xc++"]


def tidy_commands(flags: list[str], scratch: Path) -> list[list[str]]:
    """Nearly all the time goes on headers, so the files of one library are checked as one unit."""
    units: dict[tuple[str, ...], str] = defaultdict(str)
    for name in tracked("*.cxx", "*.cu"):
        if (language := language_flags(name, scratch)) is None:
            print(f"clang-tidy lacks the headers for {name}, and leaves it out")
            continue
        library = re.match(f"({'|'.join(LIBRARIES)})/(?!.*NoCuda)", name)
        unit = library[1] + Path(name).suffix if library else name
        units[unit, *language] += (
            f'#include "{ROOT / name}" // NOLINT(bugprone-suspicious-include)\n'
        )

    options = ["--quiet", f"--config-file={ROOT}/.clang-tidy", f"--header-filter=^{ROOT}/[A-Z]"]
    flags = [*flags, "-DWINNOW_HAS_CUDA=0", "-DHAS_CUDA=0", "-DPORTAL=WritePortal"]
    flags.append('-DWINNOW_PARAVIEW_VERSION="5.11"')
    commands = []
    for number, ((_, *language), text) in enumerate(units.items()):
        source = scratch / f"unit{number}.cxx"
        source.write_text(text)
        commands.append(["clang-tidy-19", str(source), *options, "--", *language, *flags])
    return commands


def alone_commands(flags: list[str]) -> list[list[str]]:
    """Each header and each source of Core alone, since a unity build hides a missing include."""
    compiler = ["c++", "-fsyntax-only", "-xc++", "-DWINNOW_HAS_CUDA=0", *flags]
    names = tracked("Core/*.h", "Core/*.cxx", "Core/*.cu", "Filters/*.h", "Rendering/*.h")
    names = [name for name in names if name not in FOR_NVCC_ALONE]
    if not shutil.which("nvcc"):
        names = [name for name in names if "/Cuda/" not in name]
    return [[*compiler, "-include", name, os.devnull] for name in names]


def main() -> int:
    python = tracked("*.py")
    source = [name for name in python if not re.match("Testing/(?!Benchmarks)", name)]
    commands = [
        ["clang-format-19", "--dry-run", "--Werror", *tracked("*.h", "*.c", "*.cxx", "*.cu")],
        ["ruff", "check", *python],
        ["ruff", "format", "--check", *python],
        ["mypy", *source],
    ]
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        flags = ["-std=c++17", *build_flags(Path(sys.argv[1]))]
        commands += tidy_commands(flags, Path(scratch)) + alone_commands(flags)
        failures = list(pool.map(passes, commands)).count(False)
    print(f"Lint: {failures} of {len(commands)} checks failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
