"""The lab's commands: python3 -m tests.lab --help"""

from __future__ import annotations

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from .demo import beeline, demo
from .hive import HiveServer
from .process import LabError
from .stacks import STACKS


def serve(version: str) -> None:
    scratch = tempfile.TemporaryDirectory(prefix="hivemask-lab-")
    with scratch, HiveServer(version, Path(scratch.name)) as server:
        print(f"HiveServer2 {version} is at {server.url} until Ctrl-C. For the tests to use it:")
        print(f"export HIVEMASK_LAB={server.folder}", flush=True)
        signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tests.lab")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("demo", help="show hivemask at work in a real HiveServer2")
    commands.add_parser("beeline", help="open Beeline on the demo's server")
    serving = commands.add_parser("serve", help="keep a server up between runs of the tests")
    serving.add_argument("version", choices=STACKS)
    arguments = parser.parse_args()
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        if arguments.command == "serve":
            serve(arguments.version)
        elif arguments.command == "demo":
            demo()
        else:
            beeline()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except LabError as error:
        sys.exit(str(error))


main()
