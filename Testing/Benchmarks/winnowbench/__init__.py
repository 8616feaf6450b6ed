"""The parts of benchmark.py: inputs, jobs, checks, timers, suites and reports."""
