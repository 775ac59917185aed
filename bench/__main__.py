"""Times hivemask beside its peers, checks every answer, and prints the tables."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import flume, functions, memory, pipe, publish, queries, spark, start_up
from bench.report import Run

PARTS: dict[str, Callable[[Run], None]] = {
    "usual": functions.usual,
    "varied": functions.varied,
    "floor": functions.floor,
    "scaling": functions.scaling,
    "memory": memory.memory,
    "flume": flume.against_java,
    "filter": pipe.against_duckdb,
    "lines": pipe.every_function,
    "start-up": start_up.start_up,
    "hive": queries.hive,
    "spark": spark.spark,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--only", default="", metavar="REGEX", help="only work with such a name")
    parser.add_argument("--publish", action="store_true", help="write docs/performance.md")
    arguments = parser.parse_args()
    if arguments.publish and (arguments.parts or arguments.only):
        parser.error("only a whole run can be published")
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory(prefix="hivemask-bench-") as folder:
        run = Run(Path(folder), arguments.only)
        for name in arguments.parts or PARTS:
            PARTS[name](run)
        if arguments.publish:
            publish.publish(run)


main()
