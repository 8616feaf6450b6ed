"""The version, and the pin on PyPI's VTK. A build beside conda's or Debian's VTK has no pin."""

import os
import re
from collections.abc import Mapping
from pathlib import Path


def dynamic_metadata(_settings: object, _project: object) -> Mapping[str, object]:
    version = re.findall(r"Winnow VERSION (\S+)", Path("CMakeLists.txt").read_text())[0]
    if vtk := os.environ.get("WINNOW_WHEEL_VTK"):
        return {"version": f"{version}+vtk{vtk}", "dependencies": ["numpy", f"vtk=={vtk}.*"]}
    return {"version": version, "dependencies": []}
