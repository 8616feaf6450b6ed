"""L2 for every filter. The tests that take `device` need a GPU, or WINNOW_STAGE_ON_CPU=1."""

import pytest
from harness import CPU
from laws import blocks, routes
from laws.cases import COUNT, holds
from laws.filters import FILTERS
from test_laws import each, every_filter

pytestmark = pytest.mark.usefixtures("clean_runtime")


@every_filter
def test_cuda_equals_the_cpu(cuda, row):
    holds(routes.cuda_equals_the_cpu, cuda, row, 6 * COUNT)


@every_filter
def test_staging_as_a_gpu_does_changes_nothing(row):
    staged, plain = (routes.outcomes_of_a_process(CPU, on, False) for on in (True, False))
    (uploaded, _), (uploaded_plainly, _) = routes.same_in_both_processes(row, staged, plain)
    assert uploaded > uploaded_plainly == 0


def test_wide_ids_change_nothing(winnow):
    staged = winnow.backend == CPU
    wide, narrow = (
        routes.outcomes_of_a_process(winnow.backend, staged, on) for on in (True, False)
    )
    took_more = []
    for row in FILTERS:
        (_, wide_peaks), (_, narrow_peaks) = routes.same_in_both_processes(row, wide, narrow)
        took_more += [row.name] * (wide_peaks > narrow_peaks)
    # The others need no ids for most cases.
    assert {row.name for row in FILTERS if row.gives in ("faces", "regions")} <= set(took_more)


@each([row for row in FILTERS if row.streams])
def test_streaming_changes_nothing(device, row):
    holds(routes.streamed_equals_whole, device, row, (COUNT + 1) // 2)


@each([row for row in FILTERS if row.shares_launches])
def test_a_shared_launch_changes_nothing(device, row):
    holds(blocks.a_shared_launch_as_alone, device, row)


@every_filter
def test_the_cache_changes_nothing(device, row):
    holds(routes.cached_equals_uploaded, device, row)


@every_filter
def test_the_layout_of_arrays_changes_nothing(winnow, row):
    holds(routes.every_layout_gives_the_same, winnow, row)
