"""Draws the standard workloads from the JSON of a benchmark run. Needs no VTK and no GPU."""

import argparse
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from winnowbench.markdown import number
from winnowbench.results import Record, Results

# Run name, label and colour, from the top bar down.
_BARS = [
    ("stock", "Stock VTK", "#8c8c8c"),
    ("cpu", "Winnow CPU", "#009e73"),
    ("cuda", "Winnow CUDA, cold", "#0072b2"),
    ("cuda-warm", "Winnow CUDA, warm", "#56b4e9"),
]


def _draw_workload(axes: Axes, record: Record) -> None:
    bars = [
        (label, colour, record.runs[run].ms) for run, label, colour in _BARS if run in record.runs
    ]
    if record.memory_ms:
        bars.append(("Memory time, cold", "#222222", record.memory_ms["cold"]))
    for label, colour, ms in bars:
        axes.bar_label(axes.barh(label, ms, color=colour), [f"{number(ms)} ms"], padding=3)
    axes.set_title(record.name, loc="left", fontweight="bold")
    axes.invert_yaxis()
    axes.margins(x=0.3)
    axes.set_xticks([])
    axes.tick_params(length=0)
    for side in "top", "right", "bottom":
        axes.spines[side].set_visible(False)


def draw(results: Results, path: Path) -> None:
    records, machine = results.suites["standard"], results.machine
    columns = min(2, len(records))
    rows = -(-len(records) // columns)
    hardware = [machine.get("device"), f"{machine['threads']} CPU threads", f"VTK {machine['vtk']}"]
    with matplotlib.rc_context({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "winnow"}):
        figure = Figure(figsize=(4.8 * columns, 0.6 + 1.7 * rows), layout="constrained")
        figure.suptitle(
            "Time from host arrays to host arrays; shorter is better\n"
            + ", ".join(filter(None, hardware))
        )
        for index, record in enumerate(records):
            _draw_workload(figure.add_subplot(rows, columns, index + 1), record)
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a results.json")
    parser.add_argument("image", type=Path, help="the .svg or .png to write")
    given = parser.parse_args()
    results = Results.load(given.results)
    if "standard" not in results.suites:
        parser.error(f"{given.results} holds no run of the standard suite")
    draw(results, given.image)


if __name__ == "__main__":
    main()
