"""Each function through Hive's two interfaces and the C ABI, beside its fastest peer."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import replace

from bench import c_abi, inputs, jvm, workloads
from bench.report import Run, at_most, figure, ratio, require, timed
from bench.workloads import Peer, Workload
from tests import lab

UNIT = "ns a value, and how many times faster than the peer"


def ours(workload: Workload, mode: str) -> dict[str, object]:
    java_class = lab.registry()[workload.function]["class"]
    return {"mode": mode, "className": java_class, "options": list(workload.options)}


def race(
    run: Run, timer: jvm.Timer, workload: Workload, modes: Sequence[str], **job: object
) -> tuple[list[float], list[float]]:
    """Times hivemask in each mode, then each peer, and checks all their answers."""
    values = workload.values()
    contenders = [ours(workload, mode) for mode in modes]
    contenders += [
        {"mode": "row", "className": p.java_class, "options": p.options} for p in workload.peers
    ]
    file = inputs.write_lines(run.folder / "values", values)
    times = timer({**workload.shape, **job, "file": str(file), "contenders": contenders})

    answers = [inputs.read_lines(run.folder / f"values.{i}") for i in range(len(contenders))]
    witnesses = [a for a, peer in zip(answers[len(modes) :], workload.peers) if peer.agrees]
    if oracle := workload.oracle:
        witnesses.append([None if value is None else oracle(value) for value in values])
    require(bool(witnesses), f"nothing checks {workload.name}")
    for witness in [*witnesses, *answers[1 : len(modes)]]:
        wrong = [pair for pair in zip(answers[0], witness) if pair[0] != pair[1]]
        require(not wrong and len(witness) == len(answers[0]), f"{workload.name}: {wrong[:1]}")
    return times[: len(modes)], times[len(modes) :]


def in_hive(run: Run, timer: jvm.Timer, workload: Workload) -> list[str]:
    """A row's cells: the work, the peer, by batch, by row."""
    is_table = lab.registry()[workload.function]["returns"] == "table"
    # These shapes are the same to a function that is called by row.
    is_batch_only = bool({"batchSize", "selectOneIn", "isScattered"} & set(workload.shape))
    modes = ["row"] if is_table else ["batch"] if is_batch_only else ["batch", "row"]
    our_times, peer_times = race(run, timer, workload, modes)
    best, label = min(zip(peer_times, (peer.label for peer in workload.peers)))
    run.peers.setdefault(workload.name, (label, best))
    times = dict(zip(modes, our_times))
    if workload in workloads.HEADLINE:
        run.headline[f"{workload.function}|{label}"] = (best / times["batch"], best / times["row"])
    cells = [
        timed(times[mode], best, target) if mode in times else ""
        for mode, target in zip(["batch", "row"], workload.targets)
    ]
    return [workload.name, f"{label}: {figure(best)}", *cells]


def usual(run: Run) -> None:
    """Every function on its usual input."""
    table = run.table(
        f"Every function ({UNIT})", "Work", "Fastest peer", "Hive by batch", "Hive by row", "C ABI"
    )
    with jvm.timer(run.folder) as timer:
        for workload in (w for w in workloads.USUAL if run.wants(w.name)):
            cells = in_hive(run, timer, workload)
            expected = inputs.read_lines(run.folder / "values.0")
            in_c = c_abi.time_checked(workload, jvm.home(run.folder), expected)
            table.add(*cells, timed(in_c, run.peers[workload.name][1]))


def varied(run: Run) -> None:
    """Other inputs and column shapes."""
    table = run.table(
        f"Other inputs ({UNIT})", "Work", "Fastest peer", "Hive by batch", "Hive by row"
    )
    wanted = [workload for workload in workloads.varied() if run.wants(workload.name)]
    for simd in sorted({str(workload.shape.get("simd", "")) for workload in wanted}):
        with jvm.timer(run.folder, simd) as timer:
            for workload in (w for w in wanted if w.shape.get("simd", "") == simd):
                table.add(*in_hive(run, timer, workload))


def floor(run: Run) -> None:
    """Byte-level Java that does one job and nothing else, and the empty call."""
    table = run.table(
        f"Against tuned Java, and the floor ({UNIT})",
        "Work",
        "Peer",
        "Hive by batch",
        "Hive by row",
    )
    mask = [Peer("tuned Java, by batch", "peers.TunedMask")]
    lookup = [Peer("tuned Java, by batch", "peers.TunedLookup", [workloads.DATABASE])]
    tuned = [
        replace(workloads.PHONES, peers=mask),
        replace(workloads.PHONES, peers=mask).on("addresses", inputs.address),
        replace(workloads.REGIONS, peers=lookup),
    ]
    with jvm.timer(run.folder) as timer:
        for workload in tuned:
            table.add(*in_hive(run, timer, replace(workload, targets=(1, None))))
        empty = Workload("mask_phone", "", lambda _: "", [], oracle=lambda _: "")
        times, _ = race(run, timer, empty, ["batch", "row"])
        table.add("The empty call: nothing in, nothing out", "", *map(figure, times))


def scaling(run: Run) -> None:
    """Ten times the length, and two threads."""
    table = run.table("Scaling, by batch", "Work", "Ten times the length", "Two threads")

    def tickets(sentences: int) -> inputs.Maker:
        return functools.partial(inputs.ticket, sentences=sentences)

    def orders(count: int) -> inputs.Maker:
        return lambda rng: inputs.as_json([inputs.order(rng) for _ in range(count)])

    grown = {"md5_sensitive": tickets, "mask_text": tickets, "mask_json": orders}
    with jvm.timer(run.folder) as timer:
        for workload in (w for w in workloads.HEADLINE if run.wants(w.name)):
            growth = ""
            if maker := grown.get(workload.function):
                # As many bytes of each, or the CPU would learn the short ones by heart, and counts
                # that fill the SIMD lanes.
                sized = (workload.on("", maker(size), 38_400 // size) for size in (30, 300))
                short, long = (race(run, timer, each, ["batch"])[0][0] for each in sized)
                growth = at_most(long / short, 11)
            one, two = itertools.chain(*race(run, timer, workload, ["batch"], threads=2))
            table.add(workload.name, growth, ratio(two, one, 1.8))
