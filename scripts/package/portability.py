"""Refuses a binary that CentOS 7 could not load: python3 -m scripts.package.portability FILE..."""

import os
import re
import subprocess
import sys
from pathlib import Path

# The newest symbol versions of CentOS 7's glibc and libgcc.
NEWEST = {"GLIBC": (2, 17), "GCC": (4, 8, 0)}
SYSTEM_LIBRARY = re.compile(r"(lib(c|m|dl|rt|util|pthread|gcc_s)|ld-linux-[\w-]+)\.so\.\d")
# CentOS 7 and Kylin use pages of this size on Arm.
ARM_PAGE = 64 << 10


def problems(file: Path) -> list[str]:
    command = ["readelf", "--wide", "--file-header", "--segments", "--dynamic", "--version-info"]
    english = {**os.environ, "LC_ALL": "C"}
    report = subprocess.check_output([*command, str(file)], text=True, env=english)

    versions = re.findall(r"Name: (\w+?)_(\S+)\s+Flags", report)
    found = [f"needs {name}_{number}" for name, number in versions if is_too_new(name, number)]
    libraries = re.findall(r"\(NEEDED\).*\[(.*)\]", report)
    found += [f"needs {name}" for name in libraries if not SYSTEM_LIBRARY.fullmatch(name)]
    if not versions:
        found.append("names no symbol version that could be checked")
    if re.search(r"\((RPATH|RUNPATH)\)", report):
        found.append("looks for libraries in a folder of the build machine")
    alignments = re.findall(r"^\s*LOAD .* (0x\w+)$", report, re.MULTILINE)
    if "AArch64" in report and min(int(alignment, 16) for alignment in alignments) < ARM_PAGE:
        found.append("is not aligned for pages of 64 KiB")
    return found


def is_too_new(name: str, number: str) -> bool:
    if not re.fullmatch(r"[\d.]+", number):
        return True
    return tuple(map(int, number.split("."))) > NEWEST.get(name, ())


if __name__ == "__main__":
    lines = [f"{name} {problem}" for name in sys.argv[1:] for problem in problems(Path(name))]
    sys.exit("\n".join(lines) or None)
