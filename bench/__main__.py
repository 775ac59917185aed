"""Times hivemask beside its peers, checks every answer, and saves the results in target/bench."""

from __future__ import annotations

import argparse
import sys
import tempfile
import time
from pathlib import Path

from bench import (
    baseline,
    database,
    flume,
    frames,
    functions,
    parquet,
    pipe,
    publish,
    queries,
    scaling,
    spark,
)
from bench.run import Run
from tests import lab

PARTS = {
    "functions": functions.functions,
    "flume": flume.flume,
    "filter": pipe.pipe,
    "parquet": parquet.parquet,
    "python": frames.python,
    "scaling": scaling.scaling,
    "hive": queries.hive,
    "database": database.database,
    "spark": spark.spark,
}
COMPARED = ["functions", "flume", "filter"]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    add = parser.add_argument
    parts = f"{', '.join(PARTS)} or all (the default); publish puts saved results into the docs"
    add("parts", nargs="*", metavar="PART", help=parts)
    add("--only", default="", metavar="REGEX", help="only work with such a name")
    add("--samples", type=int, metavar="N", help="forks or rounds for each figure (default 3)")
    add(
        "--baseline",
        type=lambda path: Path(path).resolve(),
        metavar="DIST",
        help="time another build's dist/hivemask too; with no PART, only compare the two",
    )
    add("--quick", action="store_true", help="only try it all; writes to target/bench/quick alone")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*PARTS, "all", "publish"}:
        parser.error(f"no such part: {', '.join(unknown)}")
    if arguments.baseline and not (arguments.baseline / "lib" / "hivemask.jar").is_file():
        parser.error(f"{arguments.baseline} holds no lib/hivemask.jar")
    return arguments


def main() -> None:
    arguments = parse()
    saved = lab.ROOT / "target" / "bench" / ("quick" if arguments.quick else "")
    only_compares = bool(arguments.baseline) and not arguments.parts
    wanted = COMPARED if only_compares else arguments.parts or ["all"]
    with tempfile.TemporaryDirectory(prefix="hivemask-bench-") as folder:
        run = Run(
            Path(folder),
            arguments.only,
            arguments.samples or (1 if arguments.quick else 3),
            arguments.quick,
            arguments.baseline,
            has_peers=not only_compares,
        )
        lab.write_key(run.home)
        for name in (name for name in PARTS if name in wanted or "all" in wanted):
            print(f"\n## {name}", flush=True)
            started = time.monotonic()
            run.file = None if only_compares else saved / f"{name}.json"
            if run.file and not run.only:
                run.file.unlink(missing_ok=True)
            with run.attempt(name):
                PARTS[name](run)
            print(f"{name} took {time.monotonic() - started:.0f} s", flush=True)

    is_level = True
    if run.baseline:
        text, is_level = baseline.comparison(run.rows)
        print(f"\n## Beside {run.baseline}\n\n{text}")
    if run.failures:
        sys.exit("These failed:\n" + "\n".join(run.failures))
    if "publish" in wanted:
        publish.publish(saved, saved if arguments.quick else lab.ROOT)
    elif not run.rows:
        sys.exit(f"no work matches {run.only}")
    sys.exit(0 if is_level else 1)


main()
