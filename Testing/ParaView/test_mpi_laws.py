"""L7 of the filters' laws, for pvbatch --symmetric on any number of ranks."""

import io
import os
import pickle
import sys
import traceback
from functools import partial, update_wrapper
from pathlib import Path

import numpy as np

# The laws take the harness of their own folder.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Filters"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Support"))

import create
from harness import CPU, CUDA, Winnow, runtime
from laws import pieces
from laws.cases import holds
from laws.filters import FILTERS
from model import view
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController

WORLD = vtkMultiProcessController.GetGlobalController()
SKIPPED = 77


class Ranks:
    index, count = WORLD.GetLocalProcessId(), WORLD.GetNumberOfProcesses()

    def gather(self, value):
        received = vtkUnsignedCharArray()
        WORLD.AllGatherV(create.array(np.frombuffer(pickle.dumps(value), np.uint8)), received)
        stream = io.BytesIO(view(received).tobytes())
        return [pickle.load(stream) for _ in range(self.count)]


def say(text):
    # pvbatch sends sys.stdout through the output window, which the laws watch.
    if Ranks.index == 0:
        print(text, file=sys.__stdout__, flush=True)


def main():
    assert Ranks.count == int(os.environ.get("WINNOW_TEST_RANKS", Ranks.count))
    backend = CUDA if os.environ.get("WINNOW_BACKEND", "").lower() == "cuda" else CPU
    if backend == CUDA and not runtime.IsCUDAAvailable():
        say(f"No GPU: {runtime.GetCUDAUnavailableReason()}")
        sys.exit(1 if os.environ.get("WINNOW_REQUIRE_GPU") == "1" else SKIPPED)
    failures = 0
    for law in pieces.cut_up_is_whole, pieces.cut_up_is_whole_after_another:
        for row in FILTERS:
            try:
                holds(update_wrapper(partial(law, ranks=Ranks()), law), Winnow(backend), row)
            except AssertionError as error:
                # Any other failure is of one rank alone, and the others would wait for it.
                if not isinstance(error.__cause__, pieces.NotWholeError):
                    raise
                say(f"{law.__name__}, {row.name}: {error}")
                failures += 1
    assert failures == 0, f"{failures} laws fail"


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc(file=sys.__stdout__)
        sys.__stdout__.flush()
        os._exit(1)
