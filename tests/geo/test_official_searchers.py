"""hivemask agrees with ip2region's own Java searchers at both ends of every segment."""

import os
import socket
from pathlib import Path

import pytest

from tests import lab
from tests.geo import databases

# Published and officially made files that are no part of this repository.
MORE_FILES = Path(os.environ.get("HIVEMASK_IP_SAMPLES", lab.ROOT.parent / "shared" / "ip2region"))

# One record in each layout, and what the five field functions make of it.
LAYOUTS = {
    "中国|0|省{n}|市{n}|电信": "中国,省{n},市{n},电信;中国;省{n};市{n};电信",
    "中国|省{n}||联通": "中国,省{n},,联通;中国;省{n};;联通",
    "Japan|0|City {n}|Net, Inc.|JP|own": "Japan,,City {n},Net Inc.;Japan;;City {n};Net, Inc.",
}
WRITERS = {
    "legacy": (4, databases.legacy),
    "xdb2": (4, lambda ranges: databases.xdb(ranges, version=2)),
    "xdb3": (4, databases.xdb),
    "xdb3-ipv6": (6, lambda ranges: databases.xdb(ranges, ip_version=6)),
}


def spelt(address, ip_version):
    family = socket.AF_INET if ip_version == 4 else socket.AF_INET6
    return socket.inet_ntop(family, address.to_bytes(databases.BITS[ip_version] // 8, "big"))


def ours(functions, path, addresses):
    rules = ",".join(f"{place}={function}('{path}')" for place, function in enumerate(functions))
    lines = "".join(f"{address};" * (len(functions) - 1) + f"{address}\n" for address in addresses)
    command = [lab.PROGRAM, "filter", "--rules", rules, "--separator", ";", "--null", "NULL"]
    return lab.run(command, stdin=lines).replace("NULL", "").splitlines()


def official(path, addresses):
    jars = [
        jar for v in ("1.7.2", "3.3.7") for jar in lab.classpath([f"org.lionsoul:ip2region:{v}"])
    ]
    kind = "legacy" if databases.is_legacy(path.read_bytes()) else "xdb"
    source = Path(__file__).with_name("OfficialSearcher.java")
    return lab.run_java(source, jars, kind, path, stdin="\n".join(addresses)).splitlines()


def assert_agreement(path):
    ip_version, segments = databases.segments(path.read_bytes())
    segments = list(segments)
    probes = {end for segment in segments for end in segment}
    # And in the gaps. Past the last segment the official searchers read beyond the file.
    probes |= {first - 1 for first, _ in segments if first} | {
        last + 1 for _, last in segments[:-1]
    }
    addresses = [spelt(probe, ip_version) for probe in sorted(probes)]
    # Java reads IPv4 inside IPv6 as IPv4, and so does hivemask.
    addresses = [address for address in addresses if not address.startswith("::ffff:")]

    expected, found = official(path, addresses), ours(["ip_record"], path, addresses)
    assert len(expected) == len(found) == len(addresses)
    assert any(expected)
    assert [case for case in zip(addresses, expected, found) if case[1] != case[2]][:5] == []


@pytest.mark.parametrize("kind", WRITERS)
def test_a_generated_file(kind, tmp_path):
    ip_version, write = WRITERS[kind]
    longest = "中国|0|省|市|电信|" + "长" * (70 if kind == "legacy" else 400)
    records = [*databases.made_up_records(500), longest]
    # The name says nothing about the format.
    path = tmp_path / "regions"
    path.write_bytes(write(databases.made_up_ranges(20_000, records, ip_version=ip_version)))
    assert_agreement(path)


def test_the_built_in_file():
    assert_agreement(lab.DIST / "share" / "ip2region.xdb")


@pytest.mark.parametrize("path", sorted(MORE_FILES.glob("*db")), ids=lambda path: path.name)
def test_a_file_from_the_official_makers(path):
    if path.read_bytes() == (lab.DIST / "share" / "ip2region.xdb").read_bytes():
        pytest.skip("it is the built-in file")
    assert_agreement(path)


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("record", LAYOUTS)
def test_every_layout_in_every_format(kind, record, tmp_path):
    ip_version, write = WRITERS[kind]
    ranges = [databases.Range(n << 8, (n << 8) + 99, record.format(n=n)) for n in range(20)]
    (tmp_path / "regions").write_bytes(write(ranges))
    functions = ["ip2region", "ip_country", "ip_province", "ip_city", "ip_isp"]
    found = ours(functions, tmp_path, [spelt(each.last, ip_version) for each in ranges])
    assert found == [LAYOUTS[record].format(n=n) for n in range(20)]
