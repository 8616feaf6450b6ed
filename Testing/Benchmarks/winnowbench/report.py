"""The results as a Markdown page, with each figure beside its target."""

from collections.abc import Callable
from typing import Any

from .markdown import Row, divide, mebibytes, number, table, verdict
from .results import Record, Results, Timing

_NAMES = {"cuda": "CUDA", "cpu": "CPU", "auto": "Auto"}
_HOST_ALLOWANCE_MIB = 512
_DEVICE_TO_DATA = 2.5
_CAPPED_TO_UNCAPPED = 2


def _times(record: Record, columns: dict[str, str]) -> Row:
    return {title: number(record.ms(run)) for title, run in columns.items()}


def _host(record: Record, run: str) -> int | None:
    return record.runs[run].peak_host_bytes if run in record.runs else None


def _device(record: Record, run: str = "cuda") -> int | None:
    return record.runs[run].peak_device_bytes if run in record.runs else None


def _choice(record: Record, run: str = "auto") -> str | None:
    return _NAMES[str(record.runs[run].backend)] if run in record.runs else None


def _against_memory(record: Record, run: str) -> Row:
    least = record.memory_ms.get("warm" if "warm" in run else "cold")
    ratio = divide(record.ms(run), least)
    return {
        "Memory time": number(least),
        "Ratio": number(ratio),
        "Target": None if "warm" in run else verdict(ratio, record.target),
    }


def _split(run: Timing | None) -> Row:
    return {
        "CUDA": number(run.ms if run else None),
        "Upload": number(run.upload_ms if run else None),
        "Compute": number(run.compute_ms if run else None),
        "Download": number(run.download_ms if run else None),
        "MiB up": mebibytes(run.bytes_uploaded if run else None),
        "MiB down": mebibytes(run.bytes_downloaded if run else None),
    }


def _peers_row(record: Record) -> Row:
    columns = {"CUDA": "cuda", "CPU": "cpu", "Stock": "stock"}
    return {
        **_times(record, columns),
        "Stock / CUDA": number(divide(record.ms("stock"), record.ms("cuda"))),
        "Stock / CPU": number(divide(record.ms("stock"), record.ms("cpu"))),
        "CPU target": verdict(record.ms("cpu"), divide(record.ms("stock"), 2), " ms"),
    }


def _cold_row(record: Record) -> Row:
    return {**_split(record.runs.get("cuda")), **_against_memory(record, "cuda")}


def _warm_row(record: Record) -> Row:
    return {**_split(record.runs.get("cuda-warm")), **_against_memory(record, "cuda-warm")}


def _start_row(record: Record) -> Row:
    first = {name: f"{backend}-first" for backend, name in _NAMES.items()}
    best = min((ms for run in ("cuda-first", "cpu-first") if (ms := record.ms(run))), default=None)
    return {
        **_times(record, first),
        "Auto chose": _choice(record, "auto-first"),
        "Target for Auto": verdict(record.ms("auto-first"), best and 1.2 * best, " ms"),
    }


def _memory_row(record: Record) -> Row:
    sizes = record.input["bytes"], record.output.get("bytes", 0)
    winnow = max((peak for run in ("cuda", "cpu") if (peak := _host(record, run))), default=None)
    stock = divide(_host(record, "stock"), 2**20)
    allowed = None if stock is None else stock + _HOST_ALLOWANCE_MIB
    return {
        "Input": mebibytes(sizes[0]),
        "Output": mebibytes(sizes[1]),
        "Host, CUDA": mebibytes(_host(record, "cuda")),
        "Host, CPU": mebibytes(_host(record, "cpu")),
        "Host, stock": mebibytes(_host(record, "stock")),
        "Host target": verdict(divide(winnow, 2**20), allowed),
        "Device": mebibytes(_device(record)),
        "Device target": verdict(
            divide(_device(record), 2**20), _DEVICE_TO_DATA * sum(sizes) / 2**20
        ),
    }


def _capped_row(record: Record) -> Row:
    capped = record.runs.get("cuda-capped")
    ratio = divide(record.ms("cuda-capped"), record.ms("cuda"))
    return {
        "Peak MiB, uncapped": mebibytes(_device(record)),
        "Limit MiB": mebibytes(capped.device_limit_bytes if capped else None),
        "Peak MiB, capped": mebibytes(_device(record, "cuda-capped")),
        **_times(record, {"Uncapped": "cuda", "Capped": "cuda-capped"}),
        "Ratio": number(ratio),
        "Target": verdict(ratio, _CAPPED_TO_UNCAPPED),
    }


def _shapes_row(record: Record) -> Row:
    return {
        "Cells in": number(record.input["cells"]),
        "Cells out": number(record.output.get("cells")),
        **_times(record, {"CUDA": "cuda", "CPU": "cpu", "Auto": "auto", "Stock": "stock"}),
        "Auto chose": _choice(record),
        "Stock / Auto": number(divide(record.ms("stock"), record.ms("auto"))),
        "Stock / CPU": number(divide(record.ms("stock"), record.ms("cpu"))),
        **_against_memory(record, "auto"),
    }


def _extras_row(record: Record) -> Row:
    return {**_cold_row(record), **_times(record, {"CPU": "cpu", "NumPy": "numpy"})}


def _huge_row(record: Record) -> Row:
    return {
        "Points in": number(record.input["points"]),
        "Cells in": number(record.input["cells"]),
        "Cells out": number(record.output.get("cells")),
        **_times(record, {"CUDA": "cuda", "CPU": "cpu"}),
        "Device MiB": mebibytes(_device(record)),
    }


def _auto_row(record: Record) -> Row:
    best = min((ms for run in ("cuda", "cpu") if (ms := record.ms(run))), default=None)
    return {
        "Cells": number(record.input["cells"]),
        **_times(record, {"CUDA": "cuda", "CPU": "cpu", "Auto": "auto"}),
        "Auto chose": _choice(record),
        "Target": verdict(record.ms("auto"), best and max(1.2 * best, best + 1), " ms"),
    }


def _surface_row(record: Record) -> Row:
    columns = {"CUDA": "cuda", "CUDA, warm": "cuda-warm", "CPU": "cpu", "CPU, warm": "cpu-warm"}
    peers = {"Stock": "stock"}
    return {"Faces": number(record.output.get("cells")), **_times(record, columns | peers)}


def _cut_row(record: Record) -> Row:
    return {**_shapes_row(record), **_times(record, {"CUDA, warm": "cuda-warm"})}


def _merge_row(record: Record) -> Row:
    columns = {"CUDA": "cuda", "CPU": "cpu", "Stock": "stock", "Append alone": "stock-append"}
    return {"Points": number(record.output.get("points")), **_times(record, columns)}


def _regions_row(record: Record) -> Row:
    return _times(record, {"CUDA": "cuda", "CPU": "cpu", "Stock": "stock", "SciPy": "numpy"})


def _peaks_row(record: Record) -> Row:
    return {name: text for name, text in _memory_row(record).items() if "target" not in name}


def _frame_row(record: Record) -> Row:
    runs = {"CUDA": "cuda-frame", "CPU": "cpu-frame", "Stock": "stock-frame"}
    edges = {"CUDA, edges": "cuda-frame-edges", "CPU, edges": "cpu-frame-edges"}
    return _times(record, runs | edges)


def _drawing_row(record: Record, runs: tuple[str, ...] = ("cuda-frame", "cpu-frame")) -> Row:
    """Of the first of these runs that there is."""
    run = next((record.runs[name] for name in runs if name in record.runs), None)
    return {
        "Path": run.path if run else None,
        "Drawing": number(run.draw_ms if run else None),
        "Drawing again": number(run.redraw_ms if run else None),
        "First drawing": number(run.first_draw_ms if run else None),
        "First turn": number(run.turn_ms if run else None),
        "Host MiB": mebibytes(run.peak_host_bytes if run else None),
        "Device MiB": mebibytes(run.peak_device_bytes if run else None),
    }


def _contour_row(record: Record) -> Row:
    return _times(record, {"Winnow's mapper": "contour-winnow", "VTK's mapper": "contour-stock"})


def _view_row(record: Record) -> Row:
    runs = {"CUDA": "cuda-view", "CPU": "cpu-view", "Stock": "stock-view"}
    surface = {"CUDA, Surface mode": "cuda-view-surface", "CPU, Surface mode": "cpu-view-surface"}
    return {**_times(record, runs | surface), **_drawing_row(record, ("cuda-view", "cpu-view"))}


def _growth(
    small: float | None, large: float | None, text: Callable[[float | None], str | None]
) -> str | None:
    ratio = divide(large, small)
    return None if ratio is None else f"{text(small)} to {text(large)} (x{ratio:.1f})"


def _scaling_row(small: Record, large: Record) -> Row:
    return {
        "Job": large.name,
        "Cells": _growth(small.input.get("cells"), large.input.get("cells"), number),
        "Size": _growth(small.input.get("size"), large.input.get("size"), number),
        "CUDA": _growth(small.ms("cuda"), large.ms("cuda"), number),
        "CPU": _growth(small.ms("cpu"), large.ms("cpu"), number),
        "Device MiB": _growth(_device(small), _device(large), mebibytes),
        "Host MiB, CPU": _growth(_host(small, "cpu"), _host(large, "cpu"), mebibytes),
    }


_TABLES: dict[str, list[tuple[str, Callable[[Record], Row]]]] = {
    "standard": [
        ("Cold, against the peers", _peers_row),
        ("Cold, against memory time", _cold_row),
        ("Warm: KeepOnDevice on and a parameter changed", _warm_row),
        ("The first run of a process", _start_row),
        ("Peak memory in MiB; on the host, above the input's", _memory_row),
    ],
    "surfaces": [
        ("To the surface", _surface_row),
        ("Surfaces: peak memory in MiB; on the host, above the input's", _peaks_row),
        ("From a bound's move to the frame", _frame_row),
        ("The mapper's part in that, and the peak memory", _drawing_row),
        ("From a move of stock's Flying Edges to the frame", _contour_row),
        ("In ParaView: from a bound's move to the frame", _view_row),
    ],
    "merges": [
        ("Whole meshes", _merge_row),
        ("Whole meshes: peak memory in MiB; on the host, above the input's", _peaks_row),
    ],
    "regions": [
        ("Regions and sizes", _regions_row),
        ("Regions: peak memory in MiB; on the host, above the input's", _peaks_row),
    ],
    "cuts": [
        ("Cuts", _cut_row),
        ("Cuts: peak memory in MiB; on the host, above the input's", _peaks_row),
        ("Cuts: from a value's move to the frame", _frame_row),
    ],
    "capped": [("With a quarter of the device memory", _capped_row)],
    "shapes": [("Many blocks, many arrays", _shapes_row)],
    "kinds": [("Other options, values and cells", _shapes_row)],
    "extras": [("Jobs that stock lacks, cold", _extras_row)],
    "huge": [("Beyond 32 bits: one run, with empty pools", _huge_row)],
    "auto": [("Auto against the better backend", _auto_row)],
}


def _tables(suite: str, records: list[Record]) -> list[str]:
    if suite in ("scaling", "growth"):
        pairs = zip(records[::2], records[1::2], strict=False)
        return [table("## From a tenth to the whole", [_scaling_row(*pair) for pair in pairs])]
    if suite == "auto":
        records = sorted(records, key=lambda record: record.name)
    return [
        table(f"## {title}", [{"Job": record.name, **row(record)} for record in records])
        for title, row in _TABLES[suite]
    ]


def _hardware(machine: dict[str, Any]) -> str:
    lines = [
        f"- Host: {machine['cpu']}, {machine['threads']} threads on {machine['cores']} cores, "
        f"{machine['host_bytes'] / 2**30:.0f} GiB",
        f"- Stock: VTK {machine['vtk']} on {machine['vtk_smp_backend']}; NumPy {machine['numpy']}",
    ]
    if "read_bytes_per_s" in machine:
        lines.append(
            f"- Memory: read at {machine['read_bytes_per_s'] / 1e9:.1f} GB/s, and written at "
            f"{machine['write_bytes_per_s'] / 1e9:.1f} GB/s"
        )
    if "device" in machine:
        lines.append(
            f"- GPU: {machine['device']}; pinned copies at {machine['up_bytes_per_s'] / 1e9:.1f} "
            f"GB/s up and {machine['down_bytes_per_s'] / 1e9:.1f} GB/s down"
        )
    return "\n".join(lines)


def render(results: Results) -> str:
    checks = {record.checked_against for suite in results.suites.values() for record in suite}
    parts = [
        "# Benchmark results",
        f"`{results.command}`",
        _hardware(results.machine),
        "Times are medians in ms, from host arrays to host arrays. "
        f"Outputs were checked against: {', '.join(sorted(checks - {''}))}.",
        *results.notes,
        "" if results.complete else "**The run did not finish.**",
        *(f"**Failed:** {failure}" for failure in results.failures()),
        *(text for suite, records in results.suites.items() for text in _tables(suite, records)),
    ]
    return "\n\n".join(part for part in parts if part) + "\n"
