"""L1. The harness validates every output; this adds the cases that no other law draws."""

from compare import same
from model import CELLS, POINTS, blocks_of, read

from laws.cases import run
from laws.inputs import any_data, lattice


def outputs_are_valid(winnow, row, draw):
    is_image = not row.polydata_only and draw.chance(0.3)
    data = draw.dress(lattice(draw, "image")) if is_image else any_data(draw, row)
    options = row.options(draw, data)
    association, name = options.get("Array", (None, None))
    # Then the pipeline must announce the output before it knows which array decides.
    if association in (POINTS, CELLS) and draw.chance(0.5):
        del options["Array"]
        for block in blocks_of(data):
            for own in POINTS, CELLS:
                block.GetAttributes(own).SetActiveScalars(name if own == association else None)
    before = read(data)
    outcome = run(winnow, row, data, options)
    same(read(data), before, "input")
    return outcome.has_output
