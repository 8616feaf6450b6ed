"""Times Winnow against stock VTK, NumPy and the host's memory, checking every result.

Writes results.json, results.md and chart.svg. Exits with 1 if a run failed or gave a wrong
output; a missed speed target is only reported.
"""

import shlex
import sys
import time
from pathlib import Path

from winnowbench import options, report
from winnowbench.bench import Bench
from winnowbench.markdown import number
from winnowbench.results import Record, Results
from winnowbench.suites import SUITES


def _save(results: Results, folder: Path) -> None:
    results.save(folder / "results.json")
    (folder / "results.md").write_text(report.render(results))


def _show_progress(suite: str, record: Record, seconds: float) -> None:
    times = [f"{name} {number(run.ms)}" for name, run in record.runs.items() if "pools" not in name]
    failures = [f"{name} FAILED: {message}" for name, message in record.failures.items()]
    print(f"{seconds:5.0f} s  {suite}  {record.name}: {', '.join(times + failures)}", flush=True)


def _draw_chart(folder: Path) -> None:
    try:
        import chart
    except ImportError as error:
        print(f"No chart ({error}); chart.py can draw it elsewhere from results.json.")
    else:
        chart.draw(Results.load(folder / "results.json"), folder / "chart.svg")


def main() -> int:
    chosen = options.parse(__doc__, list(SUITES))
    chosen.out.mkdir(parents=True, exist_ok=True)
    start = time.perf_counter()
    bench = Bench(chosen, shlex.join(["python", "Testing/Benchmarks/benchmark.py", *sys.argv[1:]]))
    results = bench.results
    for suite in chosen.suites:
        suite_start = time.perf_counter()
        for record in SUITES[suite](bench):
            bench.add(suite, record)
            results.suite_seconds[suite] = time.perf_counter() - suite_start
            _save(results, chosen.out)
            _show_progress(suite, record, time.perf_counter() - start)
    results.complete = True
    _save(results, chosen.out)
    print("\n" + report.render(results), flush=True)
    if "standard" in results.suites:
        _draw_chart(chosen.out)

    ran = {record.name for records in results.suites.values() for record in records}
    problems = results.failures() + [
        f"no job {name} ran" for name in chosen.only if name not in ran
    ]
    for problem in problems:
        print(f"Failed: {problem}", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
