"""An installed wheel. Testing/Systems/pip runs this in an environment that it has made for it."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
import pyvista
import vtkwinnow
from scipy import ndimage

ROOT = Path(__file__).resolve().parents[2]


def python(*words, program=sys.executable):
    return subprocess.run(
        [program, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def test_the_metadata_pins_the_vtk():
    minor = metadata.version("vtk").rpartition(".")[0]
    assert f"vtk=={minor}.*" in metadata.requires("vtkwinnow")
    assert not any("pyvista" in name for name in metadata.requires("vtkwinnow"))
    assert vtkwinnow.__version__ == metadata.version("vtkwinnow")
    assert Path(vtkwinnow.__file__).with_name("py.typed").exists()


def test_it_needs_neither_pyvista_nor_a_library_of_the_build():
    code = "import sys, vtkwinnow; print(*sys.modules, open('/proc/self/maps').read())"
    loaded = python("-c", code).stdout
    assert "pyvista" not in loaded.split() and "libcudart" not in loaded
    libraries = re.findall(r"/\S*lib(?:tbb|Winnow|vtk)\S*", loaded)
    assert any("libtbb" in path for path in libraries)
    assert all(path.startswith(sys.prefix) for path in libraries)


def test_pyvista_finds_the_accessor_by_itself():
    printed = python("-c", "import pyvista; print(pyvista.Wavelet().winnow.threshold(150).n_cells)")
    assert printed.stdout == f"{pyvista.Wavelet().threshold(150).n_cells}\n"


def test_a_scan_through_to_its_pores():
    printed = python(ROOT / "Examples/Python/scan_to_pores.py").stdout
    count, bound, largest = re.search(
        r"(\d+) pores up to (\S+)\. .*\n.*\n *(\S+)", printed
    ).groups()
    density = pyvista.read(ROOT / "Data/rock.vti").active_scalars.reshape(56, 56, 56)
    labels, found = ndimage.label(density <= float(bound))
    sizes = ndimage.sum_labels(labels > 0, labels, range(1, found + 1))
    assert (int(count), float(largest)) == ((sizes >= 10).sum(), sizes.max() / 8)


def test_it_holds_the_mappers():
    mapper = vtkwinnow.rendering.vtkWinnowMapper()
    assert mapper.IsA("vtkOpenGLPolyDataMapper")


@pytest.fixture(scope="module")
def other_vtk(tmp_path_factory):
    """The Python of an environment with another release, and that release."""
    folder = tmp_path_factory.mktemp("other")
    other = "9.6.2" if metadata.version("vtk").startswith("9.5") else "9.5.2"
    python("-m", "venv", "--without-pip", folder)
    program = folder / "bin/python"
    packages = sysconfig.get_path("platlib", vars={"platbase": folder})
    options = "--no-deps", "--no-compile", "--target", packages
    installed = python("-m", "pip", "install", *options, f"vtk=={other}")
    assert installed.returncode == 0, installed.stdout
    return program, other


def test_beside_another_vtk_the_import_names_both(other_vtk):
    program, other = other_vtk
    own = metadata.version("vtk").rpartition(".")[0]
    code = f"import sys; sys.path.append({sysconfig.get_path('platlib')!r}); import vtkwinnow"
    result = python("-c", code, program=program)
    assert result.returncode == 1
    assert re.search(rf"ImportError: .* built for VTK {own} .* has VTK {other}", result.stdout)


def test_a_build_is_for_the_vtk_at_hand_and_says_if_it_lacks_cuda(other_vtk, monkeypatch):
    program, other = other_vtk
    monkeypatch.chdir(os.environ["WINNOW_SOURCE_DIR"])
    monkeypatch.setenv("PYTHONPATH", "CMake/Wheel")
    monkeypatch.setenv("CUDACXX", "missing")
    code = "import json, metadata; print(json.dumps(metadata.dynamic_metadata(None, None)))"
    found = json.loads(python("-Bc", code, program=program).stdout)
    assert found["version"].endswith(f"+vtk{other[:3]}.nocuda")
    assert f"vtk=={other[:3]}.*" in found["dependencies"]
    monkeypatch.setenv("WINNOW_CUDA", "ON")
    assert (
        python("-Bc", code, program=program).stdout == "WINNOW_CUDA is ON, but there is no nvcc.\n"
    )


def test_a_source_install_works_beside_debians_paraview(tmp_path):
    python("-m", "venv", "--system-site-packages", tmp_path, program="/usr/bin/python3")
    program = tmp_path / "bin/python"
    quick = "WINNOW_CUDA=OFF", "CMAKE_CXX_FLAGS_RELEASE=-O0"
    options = [f"--config-settings=cmake.define.{option}" for option in quick]
    source = os.environ["WINNOW_SOURCE_DIR"]
    installed = python("-m", "pip", "install", source, *options, program=program)
    assert installed.returncode == 0, installed.stdout
    code = "import vtkwinnow as w; print(w.__file__, *w.group_statistics([1, 2, 6])['mean'])"
    assert re.fullmatch(rf"{tmp_path}\S+ 3\.0\n", python("-c", code, program=program).stdout)
