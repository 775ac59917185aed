"""What Linux tells of a running server."""

from __future__ import annotations

from pathlib import Path


def mapped_libraries(pid: int) -> set[str]:
    """Each copy of the native library in the process."""
    mappings = Path(f"/proc/{pid}/maps").read_text().splitlines()
    return {line.split(maxsplit=5)[5] for line in mappings if "/libhivemask" in line}


def resident_bytes(pid: int) -> int:
    """The memory that the process holds, less the files that it has mapped."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("RssAnon:")[2].split()[0]) * 1024
