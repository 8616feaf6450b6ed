"""Winnow as its users get it: from the archive, from the .deb, and through FetchContent."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from vtkmodules.vtkFiltersCore import vtkThreshold
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

SOURCE = Path(os.environ["WINNOW_SOURCE_DIR"])
BUILD = Path(os.environ["WINNOW_BUILD_DIR"])
CMAKE = os.environ["WINNOW_CMAKE"]
HAS_PLUGIN = os.environ["WINNOW_BUILT_FOR"] == "ParaView"
DISPLAY = "xvfb-run", "-a", "-s", "-screen 0 1600x1200x24 -noreset"

PYTHON_JOB = """
import vtkwinnow
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
wavelet, threshold = vtkRTAnalyticSource(), vtkwinnow.vtkWinnowThreshold()
threshold.SetInputConnection(wavelet.GetOutputPort())
threshold.ThresholdBetween(150, 250)
threshold.Update()
print("threshold:", threshold.GetOutput().GetNumberOfCells(), "cells")
print(open("/proc/self/maps").read())
"""
PARAVIEW_JOB = """
from paraview.simple import *
wavelet = Wavelet()
wavelet.UpdatePipeline()
threshold = WinnowThreshold(Input=wavelet)
threshold.LowerThreshold, threshold.UpperThreshold = 150, 250
threshold.UpdatePipeline()
print("threshold:", threshold.GetDataInformation().GetNumberOfCells(), "cells")
print(open("/proc/self/maps").read())
"""
STOCK_JOB = (
    PARAVIEW_JOB.replace("WinnowThreshold", "Threshold")
    + 'print(threshold.GetProperty("ExecutionSummary"))'
)
MENU_JOB = """
from gui import Session
with Session() as gui:
    gui.python("Wavelet().UpdatePipeline()")
    gui.create("MeshPeaks")
    gui.apply()
    gui.expect("GetActiveSource().GetXMLName()", "MeshPeaks")
    gui.expect("GetActiveSource().GetDataInformation().GetNumberOfCells() > 0", True)
"""


def run(*command, **environment):
    result = subprocess.run(
        [str(word) for word in command],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def assert_job_ran(output, below=None):
    wavelet, stock = vtkRTAnalyticSource(), vtkThreshold()
    stock.SetInputConnection(wavelet.GetOutputPort())
    stock.SetLowerThreshold(150)
    stock.SetUpperThreshold(250)
    stock.Update()
    assert f"threshold: {stock.GetOutput().GetNumberOfCells()} cells" in output
    if below:
        loaded = re.findall(r"/\S*Winnow\w*\.so\S*", output)
        assert loaded and all(path.startswith(str(below)) for path in loaded), loaded
        assert "libcudart" not in output


def pack(generator, folder):
    cpack = Path(CMAKE).with_name("cpack")
    run(cpack, "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)


def build(source, folder, *options):
    run(CMAKE, "-S", source, "-B", folder, "-G", "Ninja", *options)
    run(CMAKE, "--build", folder)
    return folder


def pvpython(folder, program="pvpython", **environment):
    (folder / "job.py").write_text(PARAVIEW_JOB)
    return run(program, "--dr", folder / "job.py", **environment)


def assert_runs_the_demo(folder, program="pvpython", **environment):
    for part in "Examples/ParaView", "Data":
        shutil.copytree(SOURCE / part, folder / part)
    demo = folder / "Examples/ParaView/demo.py"
    output = run(*DISPLAY, program, "--dr", demo, folder / "demo.png", **environment)
    assert re.search(r"threshold +10,239 points +5,760 cells +(CPU|CUDA) ", output), output
    assert (folder / "demo.png").stat().st_size > 60_000


def version_of_paraview():
    return re.search(r"version (\d+\.\d+)", run("pvpython", "--version"))[1]


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    pack("TGZ", folder)
    (archive,) = folder.glob("*.tar.gz")
    run("tar", "-xf", archive, "-C", folder)
    return (folder / archive.name.removesuffix(".tar.gz")).rename(folder / "moved elsewhere")


def test_archive_runs_in_python(moved):
    output = run(sys.executable, "-c", PYTHON_JOB, PYTHONPATH=moved / "lib/python")
    assert_job_ran(output.replace(str(moved), "/moved"), "/moved")


@pytest.mark.skipif(not HAS_PLUGIN, reason="this build has no ParaView plugin")
def test_archive_runs_in_paraview(moved, tmp_path):
    output = pvpython(tmp_path, PV_PLUGIN_PATH=moved / "lib/paraview/Winnow")
    assert_job_ran(output.replace(str(moved), "/moved"), "/moved")
    assert_runs_the_demo(tmp_path, PV_PLUGIN_PATH=moved / "lib/paraview/Winnow")
    assert list(moved.parent.glob(f"winnow-*-paraview{version_of_paraview()}-*.tar.gz"))


@pytest.mark.skipif(not HAS_PLUGIN, reason="this build has no ParaView plugin")
def test_archive_overrides_only_when_asked(moved, tmp_path):
    (tmp_path / "job.py").write_text(STOCK_JOB)
    for folder, overrides in ("paraview", False), ("paraview-overrides", True):
        output = run("pvpython", "--dr", tmp_path / "job.py", PV_PLUGIN_PATH=moved / "lib" / folder)
        assert_job_ran(output)
        assert ("Winnow: " in output) == overrides


def test_archive_builds_the_pipeline_example(moved, tmp_path):
    source = shutil.copytree(SOURCE / "Examples/Pipeline", tmp_path / "source")
    folder = build(source, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={moved}")
    assert_job_ran(run(folder / "Pipeline"))


def test_archive_builds_the_time_loop(moved, tmp_path):
    if not list(moved.glob("lib/libWinnowRendering*")) or not shutil.which("xvfb-run"):
        pytest.skip("it needs the mappers and a display")
    source = shutil.copytree(SOURCE / "Examples/TimeLoop", tmp_path / "source")
    folder = build(source, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={moved}", "-DON_GPU=OFF")
    output = run(*DISPLAY, folder / "TimeLoop", 48, 5, WINNOW_STAGE_ON_CPU=1)
    assert "host copies of the field: 0" in output


def test_archive_builds_the_core_example_without_vtk(moved, tmp_path):
    source = shutil.copytree(SOURCE / "Examples/CoreFilter", tmp_path / "source")
    options = f"-DCMAKE_PREFIX_PATH={moved}", "-DCMAKE_DISABLE_FIND_PACKAGE_VTK=ON"
    folder = build(source, tmp_path / "build", *options)
    assert "CPU" in run(folder / "CoreFilter")
    assert "libvtk" not in run("ldd", folder / "CoreFilter")


@pytest.mark.skipif(not HAS_PLUGIN, reason="this build has no ParaView plugin")
def test_outside_filter_reaches_the_menu_of_paraview(moved, tmp_path):
    source = shutil.copytree(SOURCE / "Examples/ParaViewFilter", tmp_path / "source")
    folder = build(source, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={moved}")
    plugins = f"{moved}/lib/paraview/Winnow:{folder}/lib/MeshPeaks"
    script = SOURCE / "Testing/Package/check_mesh_peaks.py"
    for staged in 0, 1:
        output = run("pvpython", "--dr", script, PV_PLUGIN_PATH=plugins, WINNOW_STAGE_ON_CPU=staged)
        assert "Mesh Peaks is right" in output
    player = SOURCE / "Testing/ParaView"
    run(*DISPLAY, sys.executable, "-c", MENU_JOB, PV_PLUGIN_PATH=plugins, PYTHONPATH=player)


@pytest.mark.skipif(
    not re.search(r'CPACK_GENERATOR "[^"]*DEB', (BUILD / "CPackConfig.cmake").read_text()),
    reason="a .deb is made only for Debian's ParaView",
)
def test_deb_is_found_by_paraview_with_no_variable(tmp_path):
    pack("DEB", tmp_path)
    (package,) = tmp_path.glob(f"winnow_*-paraview{version_of_paraview()}_*.deb")
    root = tmp_path / "root"
    run("dpkg-deb", "--extract", package, root)
    # ParaView looks beside its own program, so a copy of that stands in for installing.
    program = shutil.copy("/usr/bin/pvpython", root / "usr/bin")
    assert_job_ran(pvpython(tmp_path, program, PV_PLUGIN_PATH=""), root)
    assert not list((root / "usr/bin/plugins").glob("*Overrides*"))
    assert_runs_the_demo(tmp_path, program, PV_PLUGIN_PATH="")
    python_path = (root / "usr/lib/python3/dist-packages/winnow.pth").read_text().strip()
    assert_job_ran(run(sys.executable, "-c", PYTHON_JOB, PYTHONPATH=f"{root}{python_path}"), root)


def test_fetch_content_builds_the_pipeline_example(tmp_path):
    # A repository of its own, so that this tests the files as they are, committed or not.
    repository = tmp_path / "winnow"
    shutil.copytree(SOURCE, repository, ignore=shutil.ignore_patterns(".*", "build", BUILD.name))
    git = "git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=Winnow")
    folder = build(
        shutil.copytree(SOURCE / "Testing/Package/Fetch", tmp_path / "source"),
        tmp_path / "build",
        f"-DWINNOW_URL={repository.as_uri()}",
        f"-DVTK_DIR={os.environ['WINNOW_VTK_DIR']}",
        "-DWINNOW_CUDA=OFF",
        "-DCMAKE_UNITY_BUILD=ON",
        "-DCMAKE_UNITY_BUILD_BATCH_SIZE=16",
    )
    assert_job_ran(run(folder / "Pipeline"))
