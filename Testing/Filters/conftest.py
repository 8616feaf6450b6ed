"""Fixtures. The environment sets how much is tested:

WINNOW_REQUIRE_GPU=1  a missing GPU is a failure, not a skip
WINNOW_TEST_DATA      the folder of real data sets
WINNOW_TEST_CASES     random cases for each property test: 150, or 60 with WINNOW_LONG_TESTS=0
WINNOW_TEST_SEED      the seed of the first of them
"""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Support"))
pytest.register_assert_rewrite("harness")

from harness import CPU, CUDA, Winnow, assert_outputs_were_valid, runtime  # noqa: E402


@pytest.fixture(autouse=True)
def valid_outputs():
    yield
    assert_outputs_were_valid()


@pytest.fixture
def cpu():
    return Winnow(CPU)


@pytest.fixture
def cuda():
    if not runtime.IsCUDAAvailable():
        reason = f"no GPU: {runtime.GetCUDAUnavailableReason()}"
        if os.environ.get("WINNOW_REQUIRE_GPU") == "1":
            pytest.fail(reason)
        pytest.skip(reason)
    return Winnow(CUDA)


@pytest.fixture
def device(request):
    """A backend with memory of its own: CUDA, or the CPU when it is told to stage as a GPU does."""
    staged = os.environ.get("WINNOW_STAGE_ON_CPU") == "1"
    return request.getfixturevalue("cpu" if staged else "cuda")


@pytest.fixture(params=["cpu", "cuda"])
def winnow(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def clean_runtime():
    """An empty device cache, and the process-wide settings put back afterwards."""
    limit = runtime.GetDeviceMemoryLimit()
    runtime.ClearDeviceCache()
    yield
    runtime.SetDeviceMemoryLimit(limit)
    runtime.SetDeviceCacheBudget(-1)
    runtime.SetNumberOfThreads(0)
    runtime.ClearDeviceCache()
