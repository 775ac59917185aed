"""Puts the native library, the IP database and the generated functions into Python's wheel.

By default it builds and downloads them. HIVEMASK_TREE names a tree that has them already, as from
`make build`. If that is for another system, HIVEMASK_PLATFORM is the wheel's tag for it, and
HIVEMASK_REGISTRY a build of the library that runs here.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        sys.path.insert(0, self.root)
        from scripts import ip_database, python_functions, registry

        made = root / "target" / "wheel"
        made.mkdir(parents=True, exist_ok=True)
        if tree := os.environ.get("HIVEMASK_TREE"):
            library, database = Path(tree, "lib/libhivemask.so"), Path(tree, "share/ip2region.xdb")
        else:
            library, database = build_library(root), made / "ip2region.xdb"
            ip_database.main(database)
        functions = registry.load(Path(os.environ.get("HIVEMASK_REGISTRY", library)))
        (made / "_functions.py").write_text(python_functions.module(functions), "utf-8")
        build_data["force_include"] = {
            str(library.resolve()): "hivemask/libhivemask.so",
            str(database.resolve()): "hivemask/ip2region.xdb",
            str(made / "_functions.py"): "hivemask/_functions.py",
        }
        here = sysconfig.get_platform().replace("-", "_")
        build_data["tag"] = f"py3-none-{os.environ.get('HIVEMASK_PLATFORM', here)}"
        build_data["pure_python"] = False


def build_library(root: Path) -> Path:
    command = ["cargo", "build", "--locked", "--release", "--package=hivemask-abi"]
    messages = subprocess.check_output(
        [*command, "--message-format=json-render-diagnostics"], cwd=root
    )
    files = (
        name for line in messages.splitlines() for name in json.loads(line).get("filenames", [])
    )
    return Path(next(name for name in files if name.endswith("libhivemask_abi.so")))
