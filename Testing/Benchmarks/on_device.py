"""Times vtkwinnow.arrays from the GPU to the GPU, beside whichever peers are installed.

It needs CuPy, and exits with 1 if a result differs from a peer's.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import cupy
import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkwinnow import arrays, vtkWinnowRuntime
from winnowbench import datasets, fields
from winnowbench.calls.rows import Call, package
from winnowbench.markdown import Row, divide, number, table

Job = tuple[str, Call, dict[str, Call]]


def _on_host(values: Any) -> Any:
    return cupy.asnumpy(cupy.from_dlpack(values))


def _histograms(name: str, values: Any) -> Job:
    def running(result: Any) -> list[Any]:
        return [np.cumsum(_on_host(result), dtype=float) + 1e4]

    def torch() -> Any:
        return package("torch").histc(package("torch").from_dlpack(values), 256)

    peers = {"PyTorch": torch, "CuPy": lambda: cupy.histogram(values, 256)[0]}
    ours = Call(lambda: arrays.histogram(values, 256)[0], running)
    return name, ours, {peer: Call(run, running) for peer, run in peers.items()}


def _labels(mask: Any, steps: int) -> Job:
    def call(run: Callable[[], Any]) -> Call:
        return Call(run, lambda result: [int(result[1])])

    structure = np.ones((3, 3, 3)) if steps == 3 else None
    options: dict[str, Any] = {"connectivity": steps, "return_num": True}
    peers = {
        "cuCIM": call(lambda: package("cucim.skimage.measure").label(mask, **options)),
        "CuPy": call(lambda: package("cupyx.scipy.ndimage").label(mask, structure)),
    }
    name = f"label, {26 if steps == 3 else 6} neighbours"
    return name, call(lambda: arrays.label(mask, **options)), peers


def _table(labels: Any, values: Any, properties: list[str]) -> Job:
    def call(library: Callable[[], Any]) -> Call:
        return Call(
            lambda: library().regionprops_table(labels, values, properties),
            lambda columns: [_on_host(columns[properties[0]])],
        )

    def means() -> Any:
        return (cupy.bincount(labels.ravel(), values.ravel()) / cupy.bincount(labels.ravel()))[1:]

    peers = {"cuCIM": call(lambda: package("cucim.skimage.measure"))}
    if values is not None:
        peers["CuPy"] = Call(means, lambda result: [_on_host(result)])
    return ", ".join(properties), call(lambda: arrays), peers


def _vertices(side: int) -> Job:
    soup = datasets.triangle_soup(side)
    corners = cupy.asarray(vtk_to_numpy(soup.GetPoints().GetData()))

    def torch() -> Any:
        library = package("torch")
        return library.unique(library.from_dlpack(corners), dim=0, return_inverse=True)

    def call(run: Callable[[], Any]) -> Call:
        return Call(run, lambda result: [len(result[0])])

    return "merge_vertices", call(lambda: arrays.merge_vertices(corners)), {"PyTorch": call(torch)}


def _jobs(divisor: int) -> Iterator[Job]:
    t = fields.axis(512 // divisor)
    field = cupy.asarray(fields.gyroid_values(t, t, t))
    scan = field + cupy.asarray(np.random.default_rng(0).random(field.shape, np.float32))
    mask = scan >= 1.7
    yield _histograms("histogram", field)
    yield _labels(mask, 1)
    yield _labels(mask, 3)
    vtkWinnowRuntime.ResetPeakDeviceBytes()
    labels = arrays.label(mask, connectivity=1)
    ratio = vtkWinnowRuntime.GetPeakDeviceBytes() / labels.nbytes
    print(f"label finds {int(labels.max()):,} regions in {ratio:.2f} times its output's memory.\n")
    yield _table(labels, None, ["area", "centroid", "bbox"])
    yield _table(labels, scan, ["intensity_mean"])
    yield _vertices(3000 // divisor)
    yield _histograms("histogram of 1,000 values", scan.ravel()[:1000])


def _time(call: Call, repeat: int) -> tuple[float, Any]:
    """The median in ms, after a run that warms up, and the result's figures."""
    times = []
    for _ in range(repeat + 1):
        result = None
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        result = call.run()
        cupy.cuda.Device().synchronize()
        times.append(1e3 * (time.perf_counter() - start))
        if times[-1] > 300 and len(times) > 1:
            break
    return statistics.median(times[1:]), call.figures(result)


def _measure(job: Job, repeat: int) -> Row:
    name, ours, peers = job
    own, figures = _time(ours, repeat)
    times, differing = {}, []
    for peer, call in peers.items():
        try:
            times[peer], theirs = _time(call, repeat)
        except ImportError:
            continue
        slack = 0 if isinstance(figures[0], int) else 3e-4
        if np.shape(figures) != np.shape(theirs) or not np.allclose(figures, theirs, slack):
            differing.append(peer)
    row = {
        "Job": name,
        "Winnow": number(own),
        **{peer: number(times.get(peer)) for peer in ("cuCIM", "CuPy", "PyTorch")},
        "Speed-up": number(divide(min(times.values(), default=None), own)),
        "Differs from": ", ".join(differing),
    }
    print(row, file=sys.stderr, flush=True)
    return row


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--divisor", type=int, default=1, help="of each side")
    parser.add_argument("--repeat", type=int, default=9)
    chosen = parser.parse_args()
    rows = [_measure(job, chosen.repeat) for job in _jobs(chosen.divisor)]
    print(table("## From the GPU to the GPU, in ms", rows))
    return int(any(row["Differs from"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
