"""Seeded random options for data from random_data."""

import math

import numpy as np
from harness import between, bin_range, within
from model import CELLS, POINTS, ROWS, explicit, find, leaves, look
from reference_threshold import IN_LIST
from vtkmodules import vtkCommonDataModel as dm


def _values_of(snapshot, association, name):
    arrays = (find(leaf.arrays(association), name) for leaf in leaves(snapshot))
    return next(array for array in arrays if array is not None and array.values.size).values


def _associations(snapshot, *choices):
    """Those of the choices that have arrays: extracted points have none on their cells."""
    return [c for c in choices if any(find(leaf.arrays(c), "w") for leaf in leaves(snapshot))]


def _some(draw, values, count):
    """Mostly values of the array itself, as equality at a bound is where mistakes show."""
    picked = [values.flat[draw.randrange(values.size)].item() for _ in range(count)]
    return [v if v == v and draw.chance(0.8) else draw.uniform(-3, 8) for v in picked]


def _bounds(draw, values):
    lower, upper = sorted(map(float, _some(draw, values, 2)), reverse=draw.chance(0.05))
    return -math.inf if draw.chance(0.2) else lower, math.inf if draw.chance(0.2) else upper


def _component(draw, values):
    """Any component, or the magnitude of a vector."""
    return draw.randint(0, values.shape[1]) if values.shape[1] > 1 else 0


def switches(draw, **chances):
    return {name: draw.chance(chance) for name, chance in chances.items()}


def _selection(draw, data, choices, extras):
    snapshot = look(data)
    associations = _associations(snapshot, POINTS, CELLS)
    association = draw.choice(_associations(snapshot, *choices))
    values = _values_of(snapshot, association, "a")
    options = {
        "Array": (association, "a"),
        "ThresholdFunction": draw.choice([0, 0, 1, 2] + [IN_LIST] * extras),
        "OutputPointsPrecision": draw.choice([0, 1, 2, 2]),
        **between(*_bounds(draw, values)),
    }
    if options["ThresholdFunction"] == IN_LIST:
        options["Values"] = _some(draw, values, draw.choice([0, 1, 3, 40]))
    if extras:
        options |= switches(draw, CriteriaMode=0.4, OutputMode=0.2, PassOriginalIds=0.3)
        options["Criteria"] = []
        for _ in range(draw.choice([0, 0, 1, 3])):
            array = draw.choice(associations), draw.choice(["b", "w", "label"])
            other = _values_of(snapshot, *array)
            options["Criteria"].append((*array, _component(draw, other), *_bounds(draw, other)))
    return options, values


def threshold(draw, data, extras=True):
    options, values = _selection(draw, data, [POINTS, POINTS, CELLS], extras)
    options |= switches(draw, AllScalars=0.4, UseContinuousCellRange=0.4, Invert=0.3)
    if extras:
        options["DropNaN"] = draw.chance(0.3)
    options["ComponentMode"] = draw.choice([0, 0, 1, 2])
    return options | {"SelectedComponent": _component(draw, values)}


def cut_threshold(draw, data):
    options = threshold(draw, data) | {"Array": (POINTS, "a")}
    values = _values_of(look(data), POINTS, "a")
    options |= between(*_bounds(draw, values)) | {"ThresholdFunction": draw.choice([0, 0, 1, 2])}
    return options | {"SelectedComponent": _component(draw, values), "Values": None}


def _shape(draw, data):
    """Through the data, and at times through one of its points."""
    meshes = [explicit(leaf).points.values for leaf in leaves(look(data))]
    xyz = np.nan_to_num(
        draw.choice([m for m in meshes if len(m)]).astype(float), posinf=0, neginf=0
    )
    one, other = draw.choices(xyz, k=2)
    centre = one + draw.choice([0, draw.random(), draw.random()]) * (other - one)
    size, along = np.abs(other - one).max() * draw.uniform(0.5, 1), draw.bulk.randn(3)
    shape = draw.choice([dm.vtkPlane] * 3 + [dm.vtkSphere, dm.vtkCylinder, dm.vtkBox])()
    settings = {"Origin": centre, "Center": centre, "Normal": along, "Axis": along, "Radius": size}
    settings["Bounds"] = np.column_stack([centre - size, centre + size]).ravel()
    for name, value in settings.items():
        if hasattr(shape, f"Set{name}"):
            getattr(shape, f"Set{name}")(value.tolist())
    return shape


def _levels(draw, data, count):
    levels = _some(draw, _values_of(look(data), POINTS, "a"), count)
    return [float(level) + draw.choice([0, 0.3, -0.3]) for level in levels]


def _precision(draw):
    return {"OutputPointsPrecision": draw.choice([0, 1, 2, 2])}


def clip(draw, data):
    options = {"Array": (POINTS, "a"), "Value": _levels(draw, data, 1)[0], **_precision(draw)}
    options["ClipFunction"] = _shape(draw, data) if draw.chance(0.5) else None
    return options | switches(draw, Invert=0.5, PreserveInputCells=0.15)


def slice_(draw, data):
    offsets = draw.choice([None, [0.05], [-0.1, 0, 0.2]])
    options = {"CutFunction": _shape(draw, data), "ContourValues": offsets, **_precision(draw)}
    return options | switches(draw, PreserveInputCells=0.15)


def contour(draw, data):
    options = {"Array": (POINTS, "a"), "ContourValues": _levels(draw, data, draw.randint(1, 3))}
    options["ArrayComponent"] = _component(draw, _values_of(look(data), POINTS, "a"))
    return options | _precision(draw) | switches(draw, ComputeNormals=0.5)


def surface(draw, data):
    options = switches(
        draw,
        Merging=0.7,
        RemoveGhostInterfaces=0.7,
        PassThroughCellIds=0.5,
        PassThroughPointIds=0.5,
    )
    options |= switches(draw, CellClipping=0.15, PointClipping=0.15, ExtentClipping=0.15)
    for kind in "Cell", "Point":
        options[f"{kind}Minimum"] = draw.choice([0, 1, draw.randint(0, 70)])
        options[f"{kind}Maximum"] = draw.choice([63, 64, 2**63 - 1, draw.randint(0, 200)])
        options[f"Original{kind}IdsName"] = draw.choice([f"vtkOriginal{kind}Ids", "label", "other"])
    options["Extent"] = [
        limit for _ in range(3) for limit in (draw.uniform(-9, 1), draw.uniform(2, 9))
    ]
    if data.IsA("vtkDataSet") and data.GetNumberOfPoints() > 3 and draw.chance(0.2):
        lists = explicit(look(data)).cells.lists()
        options["Excluded"] = [ids[:4] for ids in lists[::2] if len(ids) >= 3]
    precision = draw.choice([0, 1, 2, 2])
    return options | {"NonlinearSubdivisionLevel": 0, "OutputPointsPrecision": precision}


def threshold_points(draw, data, extras=True):
    options, values = _selection(draw, data, [POINTS], extras)
    return options | {"InputArrayComponent": draw.choice([0, draw.randint(0, values.shape[1] + 1)])}


def merge_points(draw):
    options = switches(
        draw,
        RemoveUnusedPoints=0.6,
        AveragePointData=0.3,
        ProduceMergeMap=0.5,
        ConvertLinesToPoints=0.6,
        ConvertPolysToLines=0.6,
        ConvertStripsToPolys=0.6,
    )
    options["OutputPointsPrecision"] = draw.choice([0, 1, 2, 2])
    if draw.chance(0.35):
        options |= within(draw.choice([1e-6, 0.1, 0.25, 1.0, draw.uniform(0, 3), 1e4]))
    elif draw.chance(0.3):
        options["Tolerance"] = draw.choice([1e-9, draw.uniform(0, 0.3), 0.999])
    if draw.chance(0.2):
        options["MergingArray"] = draw.choice(["b", "label"])
        options["MergingArrayKeepsTolerance"] = draw.chance(0.6)
    options |= switches(draw, PointMerging=0.9, RemovePointsWithoutCells=0.25)
    options |= switches(draw, PointDataWeighingStrategy=0.15)
    if draw.chance(0.15):
        options["OutputDataSetType"] = 4
    return options


def connectivity(draw):
    options = {
        "ExtractionMode": draw.choice([1, 2, 3, 4, 5, 5, 5, 6]),
        "RegionIdAssignmentMode": draw.randint(0, 2),
        "MinimumRegionSize": draw.choice([0, 0, 1, 2, 5]),
        "OutputMode": draw.randint(0, 1),
        "ColorRegions": draw.chance(0.7),
        "Seeds": draw.choices(range(-1, 30), k=draw.randint(0, 3)),
        "Regions": draw.choices(range(-1, 6), k=draw.randint(0, 3)),
        "ClosestPoint": [draw.uniform(-1, 3) for _ in range(3)],
    }
    if draw.chance(0.25):
        options |= {"ScalarConnectivity": True, "ScalarRange": (1, 3), "Array": (POINTS, "w")}
    if draw.chance(0.25):
        options["LabelArray"] = "label"
    return options


def _sampled_array(draw, data):
    snapshot = look(data)
    association = draw.choice(_associations(snapshot, POINTS, CELLS, ROWS))
    values = _values_of(snapshot, association, "a")
    return {"Array": (association, "a"), "Component": draw.randint(0, values.shape[1])}, values


def histogram(draw, data, extras=True):
    options, values = _sampled_array(draw, data)
    options |= switches(draw, CalculateAverages=0.3, Normalize=0.25, Accumulation=0.3)
    options["BinCount"] = draw.choice([1, 2, 3, 10, 10, 64, 256] + [20_000] * draw.chance(0.1))
    marks = sorted({float(v) for v in _some(draw, values, 8) if np.isfinite(float(v))} | {0.5, 2.0})
    spacing = draw.choice(["even", "even", "centred"] + ["log", "edges"] * extras)
    if spacing == "log":
        options["LogScale"], marks = True, [mark for mark in marks if mark > 0]
    elif spacing == "edges":
        options |= switches(draw, LogScale=0.2, CenterBinsAroundMinAndMax=0.2)
        options["BinEdges"] = sorted(draw.sample(marks, draw.randint(2, len(marks))))
    elif spacing == "centred" and options["BinCount"] > 1:
        options["CenterBinsAroundMinAndMax"] = True
    if draw.chance(0.4):
        options |= bin_range(*sorted(draw.sample(marks, 2)))
    if draw.chance(0.2):
        options |= {f"Bin{name}ArrayName": name for name in ("Extents", "Values", "Accumulation")}
    if extras:
        options["DropOutOfRange"] = draw.chance(0.4)
        if draw.chance(0.3):
            options["WeightArray"] = "w"
    return options


def group_statistics(draw, data):
    options, _ = _sampled_array(draw, data)
    if draw.chance(0.8):
        options["Labels"] = options["Array"][0], "label"
    percentiles = draw.sample([0, 0.5, 25, 50, 75, 99.9, 100], draw.randint(0, 3))
    return options | {"Percentiles": sorted(percentiles)}
