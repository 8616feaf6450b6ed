"""L2: the route does not matter. Shared launches are with L3, in blocks.py."""

import base64
import pickle
from functools import cache, partial

import create
from harness import CPU, Winnow, configure, in_new_process, runtime
from model import blocks_of, explicit, look, read_array
from random_data import FIRST_SEED
from vtkmodules.vtkCommonCore import VTK_BIT

from laws.cases import COUNT, draw_for, noise_of, run, same_outcome, update
from laws.filters import FILTERS
from laws.inputs import any_data, any_leaf, sound_mesh


def with_peak(action):
    """What the action returns, and the most device memory that it took."""
    runtime.ClearDeviceCache()
    runtime.ResetPeakDeviceBytes()
    return action(), runtime.GetPeakDeviceBytes()


def with_uploads(action):
    before = runtime.GetBytesUploaded()
    return action(), runtime.GetBytesUploaded() - before


def cuda_equals_the_cpu(cuda, row, draw):
    data = any_data(draw, row)
    options = row.options(draw, data) | {"KeepOnDevice": draw.chance(0.3)}
    wanted = run(Winnow(CPU), row, data, options)
    found, uploaded = with_uploads(lambda: run(cuda, row, data, options))
    same_outcome(found, wanted, noise_of(look(data)))
    return wanted.has_output and uploaded > 0


def streamed_equals_whole(device, row, draw):
    draw.large_share = 1
    data = any_leaf(draw, row)
    options = row.options(draw, data)
    wanted, need = with_peak(lambda: run(device, row, data, options))
    options["KeepOnDevice"] = draw.chance(0.3)
    for share in (0.25, 0.5, 0.75) if wanted.has_output and need else ():
        runtime.SetDeviceMemoryLimit(limit := int(need * share))
        try:
            found, peak = with_peak(lambda: run(device, row, data, options))
        finally:
            runtime.SetDeviceMemoryLimit(0)
        if "device memory" not in found.error:
            same_outcome(found, wanted, noise_of(look(data)))
            assert peak <= limit, f"took {peak} bytes of {limit}"
            return True
    return False


def cached_equals_uploaded(device, row, draw):
    """The cache is filled by a run with other options, and at times by a filter upstream."""
    data = any_data(draw, row)
    algorithm = device.make(row.kind, data, KeepOnDevice=True)
    if data.IsA("vtkDataSet") and draw.chance(0.5):
        first = draw.choice(filters_before(row, data))
        upstream = device.make(first.kind, data, KeepOnDevice=True, **first.options(draw, data))
        update(upstream)
        data = upstream.GetOutputDataObject(0)
        if not has_arrays(data):
            return False
        algorithm.SetInputConnection(upstream.GetOutputPort())
    run(device, row, data, row.options(draw, data) | {"KeepOnDevice": True})
    options = row.options(draw, data)
    configure(algorithm, **options)
    runs = [with_uploads(lambda: (algorithm.Modified(), update(algorithm))[1]) for _ in range(2)]
    wanted, all_bytes = with_uploads(lambda: run(device, row, data, options))
    for found, _ in runs:
        same_outcome(found, wanted, noise_of(look(data)))
    return wanted.has_output and runs[1][1] < all_bytes


def filters_before(row, data):
    """The rows that take the data, and give what this row takes."""
    takers = [r for r in FILTERS if data.IsA("vtkPolyData") or not r.polydata_only]
    if row.polydata_only:
        return [r for r in takers if r.masks or r.polydata_only or r.gives == "faces"]
    return [r for r in takers if r.gives != "table"]


def has_arrays(data):
    """Whether a filter's output still has all that random options are drawn from."""
    return all(
        block.GetNumberOfCells() and block.GetPointData().HasArray("w") for block in blocks_of(data)
    )


def _lay_out(block, convert, storage):
    def converted(array):
        source = read_array(array)
        copy = convert(create.array(source.values, source.name, source.type))
        copy.CopyComponentNames(array)
        return copy

    for attributes in map(block.GetAttributes, [6] if block.IsA("vtkTable") else [0, 1]):
        for array in map(attributes.GetArray, ("a", "b", "w", "label")):
            if array is not None and array.GetDataType() != VTK_BIT:
                attributes.AddArray(converted(array))
    if block.IsA("vtkPointSet"):
        block.GetPoints().SetData(converted(block.GetPoints().GetData()))
    if block.IsA("vtkUnstructuredGrid") or block.IsA("vtkPolyData"):
        names = ["Verts", "Lines", "Polys", "Strips"] if block.IsA("vtkPolyData") else ["Cells"]
        for cells in (getattr(block, f"Get{name}")() for name in names):
            if cells.GetNumberOfCells():
                getattr(cells, f"ConvertTo{storage}Storage")()


def every_layout_gives_the_same(winnow, row, draw):
    data = any_data(draw, row)
    options = row.options(draw, data)
    wanted = run(winnow, row, data, options)
    for convert, storage in (lambda array: array, "64Bit"), (create.per_component, "32Bit"):
        for block in blocks_of(data):
            _lay_out(block, convert, storage)
        same_outcome(run(winnow, row, data, options), wanted, noise_of(look(data)))
    tested = [b.GetAttributes(6 if b.IsA("vtkTable") else 0).GetArray("a") for b in blocks_of(data)]
    return wanted.has_output and not all(array.HasStandardMemoryLayout() for array in tested)


def _case_of_a_process(row, seed):
    draw = draw_for(f"process {row.name}", seed)
    if seed % 2:
        data = any_data(draw, row)
        return data, row.options(draw, data)
    # Listed cells, since a lattice has no ids to widen.
    data = create.listed(explicit(look(sound_mesh(draw, row))))
    return data, row.options(draw, data)


def print_outcomes(backend):
    """For each row and seed: the outcome, its noise, the bytes uploaded and the most in use."""
    found = {row.name: {} for row in FILTERS}
    for row in FILTERS:
        own, seed = found[row.name], FIRST_SEED
        while sum(case[0].has_output for case in own.values()) < 2 * COUNT:
            assert len(own) < 100 * COUNT, f"{row.name} gives no output"
            data, options = _case_of_a_process(row, seed)
            algorithm = Winnow(backend).make(row.kind, data, **options)
            (outcome, uploaded), peak = with_peak(partial(with_uploads, partial(update, algorithm)))
            own[seed] = outcome, noise_of(look(data)), uploaded, peak
            seed += 1
    print(base64.b64encode(pickle.dumps(found)).decode())


@cache
def outcomes_of_a_process(backend, staged, wide):
    """The variables that choose these routes are read once, so each takes a process."""
    printed = in_new_process(
        f"import laws.routes; laws.routes.print_outcomes({backend})",
        WINNOW_STAGE_ON_CPU=str(int(staged)),
        WINNOW_WIDE_IDS=str(int(wide)),
        WINNOW_NUM_THREADS="1",
    )
    return pickle.loads(base64.b64decode(printed))


def same_in_both_processes(row, found, wanted):
    """Returns the bytes uploaded and the summed peaks, of each."""
    for seed, (outcome, noise, *_) in wanted[row.name].items():
        try:
            same_outcome(found[row.name][seed][0], outcome, noise)
        except AssertionError as error:
            raise AssertionError(f"WINNOW_TEST_SEED={seed} fails: {error}") from error
    return [
        [sum(case[which] for case in process[row.name].values()) for which in (2, 3)]
        for process in (found, wanted)
    ]
