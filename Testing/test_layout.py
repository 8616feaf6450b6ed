"""No include runs upward."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Each folder, and those beside it that it may include.
MAY_USE = {
    "Core/Runtime": set(),
    "Core/Columns": {"Runtime"},
    "Core/Driver": {"Runtime", "Columns"},
    "Core/Mesh": {"Runtime", "Columns"},
    "Core/Distributed": {"Runtime", "Columns", "Mesh"},
    "Filters/Bridge": set(),
    "Filters/Read": {"Bridge"},
    "Filters/Write": {"Bridge"},
}
SHARED_BY_FILTERS = {"Bridge", "Read", "Write", "Pipeline"}


def includes(*folders):
    """Each source file, with each name that it includes."""
    found = [
        (path, name)
        for folder in folders
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".h", ".cxx", ".cu")
        for name in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE)
    ]
    assert found
    return found


def test_core_knows_nothing_of_vtk():
    assert not [(path, name) for path, name in includes("Core") if re.search("vtk|Filters", name)]


def test_public_headers_include_no_private_one():
    assert not [(path, name) for path, name in includes("Core/winnow") if name.startswith("..")]


def test_filters_use_only_the_public_headers_of_core():
    assert not [(path, name) for path, name in includes("Filters") if "Core/" in name]


def folder_of(path, name):
    """The folder that holds an included file of the project, relative to its root."""
    for base in path.parent, ROOT / "Core":
        if (base / name).is_file():
            return (base / name).resolve().parent.relative_to(ROOT)
    return None


def test_shared_folders_include_only_those_below_them():
    for folder, allowed in MAY_USE.items():
        top, own = folder.split("/")
        for path, name in includes(folder):
            found = folder_of(path, name)
            if found and found.parts[0] == top and name != "Backends.h":
                assert found.parts[1:2] in {(each,) for each in allowed | {own, "winnow"}}, path


def test_no_operation_includes_a_private_header_of_another():
    for path, name in includes("Core/Operations"):
        found = folder_of(path, name)
        if found and "Operations" in found.parts:
            assert ROOT / found == path.parent, (path, name)


def test_the_pipeline_holds_no_body_of_a_filter():
    for path, name in includes("Filters/Pipeline"):
        found = folder_of(path, name)
        if found and found.parts[0] == "Filters":
            assert found.name in SHARED_BY_FILTERS or name == "../vtkWinnowFilter.h", (path, name)


def test_installed_headers_include_none_that_is_left_out():
    left_out = re.search(r'REGEX "(.*)" EXCLUDE', (ROOT / "Core/CMakeLists.txt").read_text())[1]
    for path, name in includes("Core/winnow", "Examples"):
        assert re.search(left_out, str(path)) or not re.search(left_out, name), (path, name)


def test_no_two_headers_of_the_vtk_libraries_define_one_class():
    """They share a namespace, so the loader could give one the other's destructor."""
    names = [
        name
        for folder in ("Filters", "Rendering", "Plugin")
        for path in (ROOT / folder).rglob("*.h")
        for name in re.findall(
            r"^(?:class|struct) (?:\w+_EXPORT )?(\w+)(?: :.*)?$", path.read_text(), re.MULTILINE
        )
    ]
    assert len(names) > 50 and not {name for name in names if names.count(name) > 1}
