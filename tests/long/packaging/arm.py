"""A Java for 64-bit Arm, from the machine's own Debian or Ubuntu sources, to run under qemu."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from tests import lab
from tests.lab.paths import cached

PACKAGE = "openjdk-17-jre-headless"


def _unpack(root: Path) -> None:
    """Apt gets a state of its own, so the machine's is left alone."""
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder)
        for name in ("lists", "archives"):
            (state / name / "partial").mkdir(parents=True)
        (state / "status").touch()
        options = ["APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::Cache={state}"]
        options += [f"Dir::State={state}", f"Dir::State::status={state}/status"]
        apt = ["apt-get", *(f"--option={option}" for option in options)]
        lab.run([*apt, "update"])
        lab.run([*apt, "install", "--download-only", "--yes", "--no-install-recommends", PACKAGE])
        for package in state.glob("archives/*.deb"):
            lab.run(["dpkg-deb", "--extract", package, root])
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        if (target := os.readlink(link)).startswith("/"):
            link.unlink()
            link.symlink_to(f"{root}{target}")


def java(cpu: str) -> list[str | Path]:
    root = cached("arm-java", PACKAGE, _unpack)
    return ["qemu-aarch64", "-cpu", cpu, "-L", root, next(root.glob("usr/lib/jvm/*/bin/java"))]
