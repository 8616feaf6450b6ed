"""L9: options add. Of L10: an option has an effect."""

from dataclasses import replace

import create
from compare import rounded, same
from model import Table, leaves, look

from laws.cases import SUMS, draw_for, noise_of, run, same_outcome, shallow_copy_of
from laws.inputs import any_data, sound_mesh


def _only(leaf, other):
    """With just the arrays that the other has, and no roles, which a new array may take."""
    parts = ["columns"] if isinstance(leaf, Table) else ["point_data", "cell_data"]
    changed = {}
    for part in [*parts, "field_data"]:
        names = {array.name for array in getattr(other, part)}
        changed[part] = [replace(a, roles=()) for a in getattr(leaf, part) if a.name in names]
    return replace(leaf, **changed)


def _differ(first, second):
    try:
        same_outcome(first, second, 0)
    except AssertionError:
        return True
    return False


def idle_options(winnow, row):
    """The options whose removal changes no case. The seeds are fixed: some are rarely felt."""
    idle, felt = set(), set()
    for seed in range(1500):
        draw = draw_for(row.name, seed)
        draw.large_share = 0
        data = any_data(draw, row)
        if seed % 2 and data.IsA("vtkDataSet"):
            # Blocks that meet, and differ in an array.
            more = {"more": range(data.GetNumberOfPoints())}
            data = create.blocks(data, create.attach(shallow_copy_of(data), point=more))
        options = row.options(draw, data)
        idle |= options.keys() - felt - row.mode.keys()
        given = run(winnow, row, data, options)
        for name in sorted(idle & options.keys()):
            others = {key: value for key, value in options.items() if key != name}
            if _differ(run(winnow, row, data, others), given):
                felt.add(name)
        idle -= felt
        if seed > 20 and not idle:
            break
    return idle


def adding(name, value):
    def options_add(winnow, row, draw):
        data = draw.choice([any_data, sound_mesh])(draw, row)
        # A name that is taken asks for the array to be replaced.
        names = dict.fromkeys(["OriginalCellIdsName", "OriginalPointIdsName", name])
        # Further weights add no columns: they multiply those that are there.
        weights = {other: None for other in row.adds if "Weight" in other and "Weight" in name}
        options = row.options(draw, data, names, weights)
        before = run(winnow, row, data, options)
        after = run(winnow, row, data, options | {name: value})
        if before.error or after.error:
            return False
        for found, wanted in zip(leaves(after.output), leaves(before.output), strict=True):
            wanted = rounded(_only(wanted, wanted), SUMS, absolute=noise_of(look(data)))
            same(_only(found, wanted), wanted)
        return before.has_output and _differ(after, before)

    return options_add
