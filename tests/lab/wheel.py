"""Installs the Python package around the library that `make build` made."""

from __future__ import annotations

import sys
from pathlib import Path

from .paths import DIST, ROOT
from .process import run

EXAMPLE = """
import pathlib, pandas, hivemask
pathlib.Path("keys").mkdir()
pathlib.Path("keys/default").write_text(bytes(range(32)).hex())
df = pandas.DataFrame({"uid": [123], "phone": ["13428282152"], "city": ["Wuhu"], "ip": ["8.8.8.8"]})
print(hivemask.mask_phone(df["phone"])[0], hivemask.ip_country(df["ip"], home=".")[0] == "美国")
print(hivemask.apply(df, "uid=pseudonym_id,phone=mask_phone,city=keep", home=".").to_csv(), end="")
"""
EXAMPLE_PRINTS = "134****2152 True\n,uid,phone,city\n0,1179571426,134****2152,Wuhu\n"


def install(folder: Path, source: str | Path = ROOT, *, isolated: bool = False) -> Path:
    """Gives the folder to put on Python's path. Unless isolated, pip builds with what is here."""
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        str(folder),
    ]
    command += [] if isolated else ["--no-build-isolation"]
    run([*command, source], env={"HIVEMASK_TREE": str(DIST)})
    return folder


def repository(folder: Path) -> Path:
    """A git repository of the checkout's files as they stand."""
    run(["git", "init", "--quiet", folder])
    git = [
        "git",
        f"--git-dir={folder / '.git'}",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
    ]
    run([*git, f"--work-tree={ROOT}", "add", "--all"], cwd=ROOT)
    run([*git, "commit", "--quiet", "--message=All"], cwd=folder)
    return folder
