"""What the first call in a JVM costs, and a later bind."""

from __future__ import annotations

from bench import jvm
from bench.report import Run, figure, verdict
from tests import lab

CALLS = {
    "replace_sensitive": "13428282152",
    "idcards_sensitive": "530502197207131215",
    "ip2region": "124.236.223.17",
}


def start_up(run: Run) -> None:
    """The best of three new JVMs. A later bind counts compiling, binding and a first value."""
    table = run.table(
        "Starting up",
        "Function",
        "First call in a new JVM",
        "A later bind and call",
        "Of that, reading the key",
    )
    for function, value in CALLS.items():
        entry = lab.registry()[function]
        command = jvm.command(run.folder, "harness.FirstCall", entry["class"], value)
        tries = [map(float, lab.run(command).split()) for _ in range(3)]
        first, later, reading = map(min, zip(*tries))
        # Once when the query compiles, and once in its task.
        reading *= 2 * sum(option["kind"] == "key" for option in entry["options"])
        cells = (
            verdict(f"{figure(ms)} ms", ms < most, f"{most} ms")
            for ms, most in ((first, 200), (later, 1))
        )
        table.add(f"`{function}`", *cells, f"{figure(reading)} ms" if reading else "")
