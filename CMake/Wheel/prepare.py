"""prepare.py FOLDER: fetches what pip's build lacks, and writes Found.cmake, both into FOLDER."""

import asyncio
import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from metadata import find_nvcc, target_vtk

# Later builds need a newer C++ library than Debian 12's.
TBB = "2021.11.0"
# Under its usual name, the wheel's copy would stand in for the oneTBB of other packages.
OWN_TBB = "libtbb-vtkwinnow.so.12"


async def fetch(specs: list[str], prefix: Path) -> None:
    """Unpacks the newest of each from conda-forge, without what it depends on."""
    from rattler import Gateway, MatchSpec, Subdir, install

    subdirs = [Subdir.current(), Subdir("noarch")]
    found = await Gateway().query(["conda-forge"], subdirs, specs, recursive=False)
    chosen = []
    for spec in specs:
        fitting = list(filter(MatchSpec(spec).matches, (r for records in found for r in records)))
        if not fitting:
            sys.exit(f"conda-forge has no {spec} for this machine.")
        chosen.append(max(fitting, key=lambda record: (record.version, record.build_number)))
    await install(chosen, prefix, show_progress=False)


def copy_tbb(prefix: Path, folder: Path) -> dict[str, object]:
    copy = shutil.copy(prefix / "lib/libtbb.so.12", folder / OWN_TBB)
    subprocess.run(["patchelf", "--set-soname", OWN_TBB, copy], check=True)
    record = json.loads(next(prefix.glob(f"conda-meta/tbb-{TBB}-*.json")).read_text())
    licences = Path(record["extracted_package_dir"], "info/licenses")
    return {"WINNOW_TBB_COPY": copy, "WINNOW_TBB_LICENCES": licences}


def fetch_headers(vtk: str, folder: Path) -> dict[str, object]:
    """PyPI's VTK has none, and nor has the Python of a system without its development package."""
    prefix = folder / "conda-forge"
    # VTK's headers include the last two, and its CMake files insist on the second.
    specs = [f"vtk-base {vtk}.*", f"vtk-io-ffmpeg {vtk}.*", "fmt", "nlohmann_json"]
    specs += [f"tbb =={TBB}", f"tbb-devel =={TBB}", "cuda-cccl_linux-64 ==13.0.85"]
    settings: dict[str, object] = {"WINNOW_FETCHED": prefix}
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        python = sysconfig.get_python_version()
        build = "cpython" if sys.version_info < (3, 13) else f"cp3{sys.version_info.minor}"
        specs.append(f"python {python}.* *_{build}")
        settings["Python3_INCLUDE_DIR"] = prefix / f"include/python{python}"
    try:
        asyncio.run(fetch(specs, prefix))
    except Exception as error:
        sys.exit(f"Winnow could not fetch VTK's headers from conda.anaconda.org: {error}")
    return settings | copy_tbb(prefix, folder)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    vtk = target_vtk()
    nvcc, lack = find_nvcc()
    settings: dict[str, object] = {
        "WINNOW_NVCC": nvcc or "",
        "WINNOW_NVCC_LACK": lack,
        "WINNOW_VTK_MODULES": vtk.folder,
        "WINNOW_PYTHON_PREFIX": sys.base_prefix,
    }
    if vtk.pypi_release:
        settings |= fetch_headers(vtk.pypi_release, folder)
    lines = (f"set({name} [==[{value}]==])\n" for name, value in settings.items())
    (folder / "Found.cmake").write_text("".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
