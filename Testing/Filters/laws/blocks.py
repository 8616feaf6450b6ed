"""L3: a block among many unlike ones gives what it gives alone, also in a shared launch (L2)."""

from dataclasses import replace

import create
import numpy as np
from compare import rounded, same, same_values
from harness import runtime
from model import GHOSTS, HIDDEN_POINT, find, leaves, look, view

from laws.cases import noise_of, run, shallow_copy_of
from laws.inputs import any_leaf, dress_plainly
from laws.routes import with_peak


def _unlike_blocks(draw, row):
    """A few blocks, and which stands at each of enough places to share a launch."""
    draw.large_share = 0
    shapes = [draw.polydata] + [draw.unstructured] * (not row.polydata_only)
    blocks = [dress_plainly(draw, draw.choice(shapes)()) for _ in range(3)]
    if draw.chance(0.6):
        blocks += [any_leaf(draw, row) for _ in range(2)]
    for block in blocks * (row.gives == "table"):
        # Whether a duplicate point counts depends, as it should, on the block that owns it.
        if (flags := block.GetPointData().GetArray(GHOSTS)) is not None:
            view(flags)[:] &= HIDDEN_POINT
    places = [*range(len(blocks)), *draw.choices(range(draw.randint(1, len(blocks))), k=14)]
    if draw.chance(0.5):
        draw.shuffle(places)
    return blocks, places


def _by_first_appearance(mesh):
    """With the regions numbered in the order in which the cells show them."""
    ids = find(mesh.cell_data, "RegionId")
    if ids is None:
        return mesh
    order = dict.fromkeys([-1, *ids.values[:, 0].tolist()])
    numbers = np.vectorize({old: new for new, old in enumerate(order)}.get, otypes=[int])

    def renumbered(arrays):
        return [replace(a, values=numbers(a.values)) if a.name == ids.name else a for a in arrays]

    return replace(
        mesh, point_data=renumbered(mesh.point_data), cell_data=renumbered(mesh.cell_data)
    )


def _same_rows(together, alone, noise):
    """A table with a row for each block."""
    for place, own in enumerate(alone):
        at = np.flatnonzero(find(together.columns, "label").values[:, 0] == place + 1)
        for column in rounded(own, "", absolute=noise).columns:
            if not column.name.startswith("label") and own["count"] not in ([], [0]):
                found = find(together.columns, column.name).values[at]
                same_values(found, column.values, f"{column.name} of block {place}", column.slack)


def _same_totals(together, alone, noise):
    for array in together.columns + together.field_data:
        if array.name.endswith(("alues", "total", "Count")):
            parts = [find(own.columns + own.field_data, array.name) for own in alone]
            total = sum(part.values for part in parts if part is not None)
            slack = 20 * noise + 1e-9 * np.abs(total) if total.dtype.kind == "f" else None
            same_values(array.values, total, array.name, slack)


def _compare(winnow, row, draw, more):
    """Returns whether there was an output, and whether any blocks were on the device together."""
    blocks, places = _unlike_blocks(draw, row)
    data = create.blocks(*(shallow_copy_of(blocks[place]) for place in places))
    options = row.options(draw, data, row.by_blocks, more)
    together, peak = with_peak(lambda: run(winnow, row, data, options))
    alone = [with_peak(lambda own=own: run(winnow, row, own, options)) for own in blocks]
    errors = [outcome.error for outcome, _ in alone if outcome.error]
    if errors or "components" in together.error:
        return False, False
    assert not together.error, f"only among others: {together.error}"
    outputs = [alone[place][0].output for place in places]
    if row.gives == "table":
        same_table = _same_rows if options.get("GroupByBlock") else _same_totals
        with np.errstate(all="ignore"):
            same_table(together.output, outputs, noise_of(look(create.blocks(*blocks))))
    else:
        for place, pair in enumerate(zip(leaves(together.output), outputs, strict=True)):
            same(*map(_by_first_appearance, pair), f"block {place}")
    return together.has_output, peak > max(own for _, own in alone)


def among_others_as_alone(winnow, row, draw):
    return _compare(winnow, row, draw, {"KeepOnDevice": draw.chance(0.3)})[0]


def a_shared_launch_as_alone(device, row, draw):
    # On one thread, only a shared launch takes more memory than the largest block does.
    runtime.SetNumberOfThreads(1)
    plain = ["MergingArray", "Tolerance", "ProduceMergeMap", "CountEdges", "WeightByCellSize"]
    return all(_compare(device, row, draw, dict.fromkeys(plain)))
