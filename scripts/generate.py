"""Makes all that follows from the registry, and gathers what the jar carries."""

import argparse
import hashlib
import json
import shutil
from pathlib import Path

from scripts import java_classes, python_functions, reference, registry


def write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def write_resources(folder: Path, database: bytes, libraries: dict[str, Path]) -> None:
    write(folder / "io/hivemask/data/ip2region.xdb", database)
    for name in ("LICENSE", "NOTICE"):
        write(folder / "META-INF" / name, Path(name).read_bytes())
    for system, library in libraries.items():
        native, contents = folder / "io/hivemask/native" / system, library.read_bytes()
        write(native / "libhivemask.so", contents)
        # A loaded library keeps its built-in database, so jars share one only if both are equal.
        write(native / "build", hashlib.sha256(contents + database).hexdigest().encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="this machine's C library")
    parser.add_argument("database", type=Path, help="the built-in IP database")
    parser.add_argument("output", type=Path, help="a folder, which is replaced")
    parser.add_argument(
        "--native",
        nargs=2,
        action="append",
        required=True,
        metavar=("PLATFORM", "LIBRARY"),
        help="a library for the jar, such as linux-aarch64's",
    )
    arguments = parser.parse_args()
    output: Path = arguments.output
    functions = registry.load(arguments.library)

    shutil.rmtree(output, ignore_errors=True)
    for function in functions:
        path = output / "java" / f"{function['class'].replace('.', '/')}.java"
        write(path, java_classes.source(function).encode())
    helpers = java_classes.helper_names(Path("java-shim/src/main/java"))
    write(output / "java/io/hivemask/hive/HelperNames.java", helpers.encode())
    definitions = java_classes.spark_definitions(functions)
    write(output / "java/io/hivemask/spark/Definitions.java", definitions.encode())
    libraries = {system: Path(path) for system, path in arguments.native}
    write_resources(output / "resources", arguments.database.read_bytes(), libraries)
    statements = [f"CREATE TEMPORARY FUNCTION {f['name']} AS '{f['class']}';\n" for f in functions]
    write(output / "register.sql", "".join(statements).encode())
    write(output / "functions.json", json.dumps(functions, indent=1).encode())
    # Beside the package's sources, so that they can be checked together. A wheel makes its own.
    write(Path("python/hivemask/_functions.py"), python_functions.module(functions).encode())
    page = reference.page(Path("docs/functions.md").read_text("utf-8"), functions)
    write(output / "functions.md", page.encode())


if __name__ == "__main__":
    main()
