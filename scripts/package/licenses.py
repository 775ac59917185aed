"""Gathers the licences of the crates in a release: python3 -m scripts.package.licenses OUTPUT"""

import json
import subprocess
import sys
from pathlib import Path

TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"]
NOTICES = ("LICEN", "COPYING", "COPYRIGHT", "NOTICE")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def main(output: Path) -> None:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    crates = json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]

    listing, users = [], dict[str, list[str]]()
    for crate in crates:
        name = (crate["name"], f"v{crate['version']}")
        if name in linked and crate["source"]:
            listing.append(f"{' '.join(name)}: {crate['license']}, {crate['repository']}")
            for file in sorted(Path(crate["manifest_path"]).parent.iterdir()):
                if file.is_file() and file.name.upper().startswith(NOTICES):
                    users.setdefault(file.read_text("utf-8").strip(), []).append(crate["name"])

    parts = ["hivemask's program and library contain these Rust crates.", "\n".join(listing)]
    parts += [f"==== {', '.join(names)} ====\n\n{text}" for text, names in users.items()]
    output.write_text("\n\n".join(parts) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
