"""A pipeline with every filter, and every property away from its default."""

from harness import apply
from paraview import simple as pv

EXECUTION = {"Backend": "CPU", "KeepOnDevice": 0}
CRITERIA = {
    f"Criterion{number}{field}": value
    for number in range(1, 5)
    for field, value in {
        "Array": ["POINTS", "steps"],
        "Component": "Z",
        "Lower": 4.5 + number,
        "Upper": 5.25 + number,
    }.items()
}
THRESHOLDS = {
    "Scalars": ["POINTS", "steps"],
    "SelectedComponent": "Y",
    "LowerThreshold": 2.5,
    "UpperThreshold": 7.5,
    "ThresholdMethod": "In List",
    "Values": [1.0, 5.0],
    "ExactValues": "9007199254740993, 3",
    "Criteria": ["POINTS", "RTData", "0", "250", "inf", "", "band", "", "", "1"],
    **CRITERIA,
    "CriteriaMode": "Any",
    "OutputMode": "Mask",
    "PassOriginalIds": 1,
    "OutputPointsPrecision": "Double",
}
OPTIONS = {
    "WinnowThreshold": {
        **THRESHOLDS,
        "ComponentMode": "Any",
        "AllScalars": 0,
        "UseContinuousCellRange": 1,
        "Invert": 1,
        "DropNaN": 1,
        "SamplesAsVoxels": 1,
        "MemoryStrategy": "New HyperTreeGrid",
        **EXECUTION,
    },
    "WinnowThresholdPoints": {**THRESHOLDS, **EXECUTION},
    "WinnowMergePoints": {
        "Tolerance": 0.25,
        "AbsoluteTolerance": 1.5,
        "ToleranceIsAbsolute": 1,
        "MergingArray": "band",
        "RemoveUnusedPoints": 0,
        "AveragePointData": 1,
        "ProduceMergeMap": 1,
        "ConvertLinesToPoints": 0,
        "ConvertPolysToLines": 0,
        "ConvertStripsToPolys": 0,
        "OutputPointsPrecision": "Single",
        "MergingArrayKeepsTolerance": 1,
        "PointDataWeightingStrategy": "Average by Spatial Density",
        "RemovePointsWithoutCells": 1,
        "PointMerging": 0,
        "PieceInvariant": 1,
        "OutputDataSetType": "Unstructured Grid",
        "MergeBlocks": 1,
        "RemovePartialArrays": 1,
        "GenerateGlobalIds": 1,
        "RemoveDuplicateCells": 1,
        "RemoveDegenerateCells": 1,
        "CountEdges": 1,
        **EXECUTION,
    },
    "WinnowSurface": {
        "PieceInvariant": 0,
        "NonlinearSubdivisionLevel": 2,
        "MatchBoundariesIgnoringCellOrder": 1,
        "RemoveGhostInterfaces": 0,
        "FastMode": 1,
        "PassThroughCellIds": 1,
        "PassThroughPointIds": 1,
        **EXECUTION,
    },
    "WinnowHistogram": {
        "SelectInputArray": ["POINTS", "steps"],
        "Component": "Magnitude",
        "BinCount": 7,
        "LogScale": 1,
        "WeightArray": "band",
        "CalculateAverages": 1,
        "WeightByCellSize": 1,
        "WeightAverages": 1,
        "Normalize": 1,
        "Accumulation": 1,
        "UseCustomBinRanges": 1,
        "CustomBinRanges": [2.0, 9.0],
        "CenterBinsAroundMinAndMax": 1,
        "BinEdges": [1.0, 4.0, 10.0],
        "DropOutOfRange": 1,
        "BinExtentsArrayName": "centre",
        "BinValuesArrayName": "share",
        "BinAccumulationArrayName": "so far",
        **EXECUTION,
    },
    "WinnowGroupStatistics": {
        "SelectInputArray": ["POINTS", "steps"],
        "Component": "Z",
        "LabelArray": ["POINTS", "band"],
        "Percentiles": [2.5, 75.0],
        "GroupByBlock": 1,
        "WeightByCellSize": 1,
        "WeightArray": "band",
        "ComputeGeometry": 1,
        "ComputeShape": 1,
        "Statistics": ["mean", "stddev"],
        "SampleDeviation": 1,
        "Arrays": ["RTData", "band"],
        "Labels": [0, 3],
        "LabelNames": ["", ""],
        **EXECUTION,
    },
    "WinnowConnectivity": {
        "ExtractionMode": "Extract Specified Regions",
        "ClosestPoint": [1.0, 2.0, 3.0],
        "Seeds": [4, 5],
        "SpecifiedRegions": [0, 2],
        "Adjacency": "Face",
        "MinimumRegionSize": 2,
        "OutputMode": "Label",
        "ColorRegions": 0,
        "AcrossBlocks": 1,
        "LabelArray": "band",
        "Periodic": [1, 0, 1],
        "PassRegionSizes": 1,
        "RegionIdAssignmentMode": "Cell Count Descending",
        "ScalarConnectivity": 1,
        "ScalarRange": [2.0, 3.0],
        "CompressArrays": 1,
        **EXECUTION,
    },
}
SHAPES = {
    "Plane": {"Normal": [1, 2, 3], "Origin": [0.3, 0, 0]},
    "Sphere": {"Center": [1, 0, 0], "Radius": 8.2},
    "Cylinder": {"Center": [1, 0, 0], "Axis": [1, 1, 0], "Radius": 6.2},
    "Box": {"Position": [-7.3, -5.2, -6.4], "Length": [13, 12, 14], "Rotation": [0, 0, 20]},
}

ADDED_SINCE_1_0 = {
    *CRITERIA,
    "WinnowSurface",
    "DropNaN",
    "MemoryStrategy",
    "MergingArrayKeepsTolerance",
    "PointDataWeightingStrategy",
    "RemovePointsWithoutCells",
    "PointMerging",
    "PieceInvariant",
    "OutputDataSetType",
    "MergeBlocks",
    "RemovePartialArrays",
    "GenerateGlobalIds",
    "RemoveDuplicateCells",
    "RemoveDegenerateCells",
    "CountEdges",
    "WinnowConnectivity",
    "SamplesAsVoxels",
    "WeightByCellSize",
    "WeightAverages",
    "GroupByBlock",
    "WinnowGroupStatistics.WeightArray",
    "ComputeGeometry",
    "ComputeShape",
    "Statistics",
    "SampleDeviation",
    "Arrays",
    "Labels",
    "LabelNames",
}
OPTIONS_OF_1_0 = {
    name: {
        key: value for key, value in options.items() if not {key, f"{name}.{key}"} & ADDED_SINCE_1_0
    }
    for name, options in OPTIONS.items()
    if name not in ADDED_SINCE_1_0
}
ADDED_SINCE_1_1 = {
    "WinnowConnectivity.LabelArray",
    "WinnowConnectivity.Periodic",
    "WinnowConnectivity.PassRegionSizes",
    "WinnowGroupStatistics.ComputeShape",
    "WinnowGroupStatistics.Statistics",
}
OPTIONS_OF_1_1 = {
    name: {key: value for key, value in options.items() if f"{name}.{key}" not in ADDED_SINCE_1_1}
    for name, options in OPTIONS.items()
}


def new_input():
    steps = apply("Calculator", pv.Wavelet(), ResultArrayName="steps", Function="coords")
    return apply("Calculator", steps, ResultArrayName="band", Function="floor(RTData/50)")


def input_for(name, chosen, source):
    """The source has no cell arrays, and saved states hold it as it is."""
    needs_cells = name == "WinnowConnectivity" and "LabelArray" in chosen
    return pv.PointDatatoCellData(Input=source, PassPointData=1) if needs_cells else source


def build(options=OPTIONS):
    """The filters by name, each also registered under it."""
    source = new_input()
    proxies = {
        name: apply(name, input_for(name, chosen, source), **chosen)
        for name, chosen in options.items()
    }
    for name, proxy in proxies.items():
        pv.RenameSource(name, proxy)
    return proxies


def shaped(name, source, key, shape, **properties):
    proxy = apply(name, source, **{key: shape}, **properties)
    for name, value in SHAPES[shape].items():
        setattr(getattr(proxy, key), name, value)
    proxy.UpdatePipeline()
    return proxy


def build_cuts():
    """Likewise for the cuts, whose options exclude each other."""
    source = new_input()
    shared = {"OutputPointsPrecision": "Double", **EXECUTION}
    band = ["POINTS", "band"]
    proxies = {
        f"{name} {shape}": shaped(name, source, key, shape, **options, **shared)
        for name, key, options in [
            ("WinnowClip", "ClipType", {"Invert": 0, "Crinkleclip": 1}),
            ("WinnowSlice", "SliceType", {"SliceOffsetValues": [-1, 1]}),
        ]
        for shape in SHAPES
    } | {
        "scalar clip": apply(
            "WinnowClip", source, ClipType="Scalar", Scalars=band, Value=2.5, **shared
        ),
        "crinkle slice": apply("WinnowSlice", source, Crinkleslice=1, **shared),
        "contour": apply(
            "WinnowContour", source, ContourBy=band, Isosurfaces=[2, 3], ComputeNormals=0, **shared
        ),
        "cut threshold": apply("WinnowThreshold", source, LowerThreshold=2.5, CutCells=1, **shared),
    }
    for name, proxy in proxies.items():
        pv.RenameSource(name, proxy)
    return proxies
