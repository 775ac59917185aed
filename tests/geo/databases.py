"""Writes ip2region databases that the official searchers can read, and lists a file's segments."""

from __future__ import annotations

import random
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

XDB_HEADER = 256
XDB_STRINGS = XDB_HEADER + 256 * 256 * 8
BITS = {4: 32, 6: 128}
CREATED = 1_767_225_600  # 2026-01-01


class Range(NamedTuple):
    first: int
    last: int
    record: str


def xdb(ranges: Sequence[Range], *, ip_version: int = 4, version: int = 3) -> bytes:
    """An xdb file of ascending ranges."""
    strings, places = _strings(ranges, XDB_STRINGS, prefix=b"")
    start, shift = XDB_STRINGS + len(strings), BITS[ip_version] - 16
    vector, segments = [0] * (2 * 65536), bytearray()
    for first, last, record in ranges:
        # A segment must lie under one pair of leading bytes.
        for block in range(first >> shift, (last >> shift) + 1):
            vector[2 * block] = vector[2 * block] or start + len(segments)
            for end in max(first, block << shift), min(last, ((block + 1) << shift) - 1):
                segments += (
                    end.to_bytes(4, "little") if ip_version == 4 else end.to_bytes(16, "big")
                )
            segments += struct.pack("<HI", *places[record])
            vector[2 * block + 1] = start + len(segments)
    end = start + len(segments) - (14 if ip_version == 4 else 38)
    header = struct.pack("<HHIII", version, 1, CREATED, start, end)
    if version == 3:
        header += struct.pack("<HH", ip_version, 4)
    index = struct.pack(f"<{len(vector)}I", *vector)
    return header.ljust(XDB_HEADER, b"\0") + index + strings + segments


def legacy(ranges: Sequence[Range]) -> bytes:
    """A legacy .db file, without the header blocks that only the B-tree search uses."""
    strings, places = _strings(ranges, 8, prefix=bytes(4))
    start = 8 + len(strings)
    segments = b"".join(
        struct.pack("<III", first, last, places[record][0] << 24 | places[record][1])
        for first, last, record in ranges
    )
    header = struct.pack("<II", start, start + len(segments) - 12)
    return header + strings + segments + b"Created by hivemask at 2026/01/01"


def _strings(
    ranges: Sequence[Range], start: int, prefix: bytes
) -> tuple[bytes, dict[str, tuple[int, int]]]:
    """Each distinct record once, and its length and place in the file."""
    strings, places = bytearray(), {}
    for record in dict.fromkeys(each.record for each in ranges):
        stored = prefix + record.encode()
        places[record] = len(stored), start + len(strings)
        strings += stored
    return bytes(strings), places


def segments(file: bytes) -> tuple[int, Iterator[tuple[int, int]]]:
    """A file's IP version, and the first and last address of each segment."""
    version, _, _, start, end, ip_version = struct.unpack_from("<HHIIIH", file)
    if is_legacy(file):
        start, end = struct.unpack_from("<II", file)
        return 4, struct.iter_unpack("<II4x", file[start : end + 12])
    if version == 2 or ip_version == 4:
        return 4, struct.iter_unpack("<II6x", file[start : end + 14])
    ends = struct.iter_unpack("16s16s6x", file[start : end + 38])
    return 6, ((int.from_bytes(a, "big"), int.from_bytes(b, "big")) for a, b in ends)


def is_legacy(file: bytes) -> bool:
    return b"Created by" in file[-40:]


def made_up_records(count: int) -> list[str]:
    """In the layout `country|area|province|city|isp`."""
    carriers = "电信", "联通", "移动", "0"
    return [f"中国|0|第{n % 34}省|第{n}市|{carriers[n % 4]}" for n in range(count)]


def made_up_ranges(
    count: int, records: Sequence[str], *, ip_version: int = 4, gaps: float = 0.1, seed: int = 1
) -> list[Range]:
    """`count` ranges, less a share of gaps, that crowd together and start on prefixes as real
    allocations do. The last one runs to the highest address."""
    chance, bits = random.Random(seed), BITS[ip_version]
    if ip_version == 4:
        blocks = [chance.getrandbits(14) << 18 for _ in range(1 + count // 100)]
        block_bits, prefixes = 18, [16, 20, 24, 24, 24, 28, 32]
    else:
        blocks = [1 << 125 | chance.getrandbits(21) << 104 for _ in range(1 + count // 100)]
        block_bits, prefixes = 104, [32, 40, 48, 48, 48, 56, 64, 128]
    starts: set[int] = set()
    while len(starts) < count:
        host_bits = bits - chance.choice(prefixes)
        starts.add(chance.choice(blocks) | chance.getrandbits(block_bits) >> host_bits << host_bits)
    edges = [*sorted(starts), 1 << bits]
    return [
        Range(first, after - 1, chance.choice(records))
        for first, after in zip(edges, edges[1:])
        if after == edges[-1] or chance.random() >= gaps
    ]
