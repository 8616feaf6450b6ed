"""No include runs upward."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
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
