"""L10: nothing is invented, and nothing goes silently."""

import create
import numpy as np
from model import GHOSTS, POINTS, explicit, find, leaves, look
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes

from laws.cases import copy_of, run
from laws.hidden import extracted
from laws.inputs import any_leaf, sound_mesh
from laws.pieces import cut, places_of


def every_value_is_counted(winnow, row, draw):
    """In the table or as left out, also in a block that lacks the labels or the weights."""
    draw.large_share = 0
    blocks = [any_leaf(draw, row) for _ in range(draw.randint(1, 3))]
    data = create.blocks(*blocks)
    counts = dict.fromkeys(["Normalize", "WeightByCellSize", "ComputeGeometry"])
    options = row.options(draw, data, counts, dict.fromkeys(["BinValuesArrayName"]))
    association = options["Array"][0]
    if options.get("Labels", options["Array"])[0] != association:
        return False
    for index, block in enumerate(blocks):
        lacks = [name for name in ("label", "w") if index and draw.chance(0.3)]
        for attributes in block.GetPointData(), block.GetCellData():
            attributes.RemoveArray(GHOSTS)
            # With these weights, a weighted histogram still counts.
            weights = np.where(draw.bulk.rand(attributes.GetNumberOfTuples()) < 0.1, np.nan, 1)
            attributes.AddArray(create.array(weights, "w"))
            for name in lacks:
                attributes.RemoveArray(name)
    outcome = run(winnow, row, data, options)
    if outcome.error:
        return False
    table = outcome.output
    counted = sum(table["count" if "count" in table.names else "bin_values"])
    left_out = {a.name: a.values.sum() for a in table.field_data if a.name.endswith("Count")}
    present = sum(block.GetNumberOfElements(association) for block in blocks)
    assert counted + sum(left_out.values()) == present, f"{counted} + {left_out} of {present}"
    return counted > 0


def no_filler_passes_for_data(winnow, row, draw):
    """Blocks that meet at seams, and arrays that only some of them have."""
    blocks = cut(draw, create.listed(explicit(look(sound_mesh(draw, row)))))[0]
    supplied = set()
    for block in draw.sample(blocks, draw.randint(1, max(len(blocks) - 1, 1))):
        points, cells = block.GetNumberOfPoints(), block.GetNumberOfCells()
        create.attach(block, point={"real": np.full(points, 7.0), "whole": np.full(points, 7)})
        create.attach(block, cell={"real": np.full(cells, 7.0), "whole": np.full(cells, 7)})
        block.GetPointData().SetNormals(create.array(np.tile([0, 0, 1.0], (points, 1)), "normals"))
        supplied.update(places_of(look(block)))
    data = create.blocks(*blocks)
    # It asks for the arrays to go.
    more = {"OutputPointsPrecision": 1, "RemovePartialArrays": None}
    options = row.options(draw, data, row.by_order, more)
    if "MergeBlocks" in row.by_blocks:
        options["MergeBlocks"] = draw.chance(0.7)
    outcome = run(winnow, row, data, options)
    seen = False
    for mesh in map(explicit, leaves(outcome.output)):
        for array in mesh.point_data + mesh.cell_data:
            values = array.values.astype(float)
            if array.name in ("real", "whole"):
                seen |= len(values) > 0
                invented = values[~np.isclose(values, 7) & ~np.isnan(values)]
                assert not len(invented), f"{array.name!r} holds {invented[0]}"
            if vtkDataSetAttributes.NORMALS in array.roles:
                assert np.isfinite(values).all(), "fillers pass for normals"
        real = find(mesh.point_data, "real")
        merges = options.get("MergeBlocks") and options.get("PointMerging", True)
        if merges and not outcome.error and len(mesh.points.values):
            assert real is not None, "an array went"
            assert outcome.said or not np.isnan(real.values).any(), "filled in with no warning"
            lost = {p for p, v in zip(places_of(mesh), real.values[:, 0], strict=True) if v != v}
            assert not lost & supplied, "a filler replaced a value at a seam"
    return seen and len(blocks) > 1


def a_missing_array_is_said_or_is_no_value(winnow, row, draw):
    """A block without an array that an option names gives a message, or what NaN would give."""
    blocks = [sound_mesh(draw, row) for _ in range(2)]
    options = row.options(draw, blocks[0], {"Invert": None, "DropNaN": None})
    if "Criteria" in options:
        options |= {"Criteria": [(POINTS, "w", 0, 1, 3)], "CriteriaMode": 1}
    elif "MergeBlocks" in row.by_blocks:
        options |= {"MergingArray": "w", "ToleranceIsAbsolute": True, "AbsoluteTolerance": 1.0}
    lacking, blank = copy_of(blocks[1]), blocks[1]
    lacking.GetPointData().RemoveArray("w")
    create.attach(blank, point={"w": np.full(blank.GetNumberOfPoints(), np.nan)})
    found, wanted = (
        run(winnow, row, create.blocks(blocks[0], b), options) for b in (lacking, blank)
    )
    if not found.said:
        ours, theirs = (extracted(leaves(each.output)[-1]) for each in (found, wanted))
        assert places_of(ours) == places_of(theirs), f"{len(ours.x)} points, not {len(theirs.x)}"
    return wanted.has_output
