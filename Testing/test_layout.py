"""No include runs upward, and nothing uses the wrappers that keep release 1.0's names."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE_1 = ROOT / "Core/Release1"
# Each folder of Filters, and the others there that it may include.
MAY_USE = {
    "Bridge": set(),
    "Read": {"Bridge"},
    "Write": {"Bridge"},
}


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


def test_readers_and_writers_know_nothing_of_the_pipeline():
    for folder, allowed in MAY_USE.items():
        for path, name in includes(f"Filters/{folder}"):
            assert not name.startswith("vtkWinnow"), path
            assert not name.startswith("../") or name.split("/")[1] in allowed, (path, name)


def test_nothing_uses_the_names_of_release_1():
    released = {f"winnow/{path.name}" for path in (RELEASE_1 / "winnow").iterdir()}
    users = [
        (path.name, name)
        for path, name in includes("Core", "Filters", "Plugin", "Testing", "Examples")
        if RELEASE_1 not in path.parents and (name in released or "Release1" in name)
    ]
    # Release 1.0's Flags.h declared this class. The project's own builds turn the include off.
    assert users == [("Flags.h", "winnow/RankedFlags.h")]
