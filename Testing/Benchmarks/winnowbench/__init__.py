"""The parts of benchmark.py: inputs, jobs, checks, timers, suites and reports."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "Support"))
