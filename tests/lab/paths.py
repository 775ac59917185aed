"""Where the lab finds the build, and where it keeps what it makes."""

from __future__ import annotations

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / "target" / "lab"
PROGRAMS = Path(__file__).resolve().parent / "programs"

DIST = ROOT / "dist" / "hivemask"
JAR = DIST / "lib" / "hivemask.jar"
PROGRAM = DIST / "bin" / "hivemask"
REGISTER_SQL = DIST / "register.sql"


def cached(kind: str, recipe: str, make: Callable[[Path], object]) -> Path:
    """The folder that `make` filled for this recipe, in this run or an earlier one."""
    folder = CACHE / kind / hashlib.sha256(recipe.encode()).hexdigest()[:16]
    folder.parent.mkdir(parents=True, exist_ok=True)
    done = folder.with_suffix(".done")
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done.exists() and folder.is_dir()):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            done.touch()
    return folder
