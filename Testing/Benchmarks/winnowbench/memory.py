"""The peak of this process's resident memory, on Linux."""

import ctypes
import re
from pathlib import Path

_libc = ctypes.CDLL(None)


def _status_bytes(key: str) -> int | None:
    found = re.search(rf"^{key}:\s*(\d+) kB", Path("/proc/self/status").read_text(), re.MULTILINE)
    return 1024 * int(found[1]) if found else None


class HostPeak:
    """Watches how far resident memory rises above its level at construction."""

    def __init__(self) -> None:
        # Freed memory that the allocator still holds would be used again unseen.
        if hasattr(_libc, "malloc_trim"):
            _libc.malloc_trim(0)
        try:
            Path("/proc/self/clear_refs").write_text("5")
            self._start = _status_bytes("VmRSS")
        except OSError:
            self._start = None

    def rise(self) -> int | None:
        """In bytes; None where the kernel cannot reset or report the peak."""
        peak = _status_bytes("VmHWM")
        return None if peak is None or self._start is None else max(0, peak - self._start)
