"""Writes saved results into the marked blocks of docs/performance.md and the READMEs."""

from __future__ import annotations

import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import mean, median

from bench import spark, workloads
from bench.chart import chart
from bench.results import Row, error, figure, load, table, with_error
from tests import lab
from tests.lab.spark import SPARKS

ENGLISH = """\
By batch, with JNI and all copies counted, `mask_phone` is {mask} as fast as {mask_peer}, an MD5
{md5} as fast as Hive's own, and an IP look-up {ip} as fast as the official searcher. Against Java
tuned by hand to work on a batch's bytes, and checking less, masks are {tuned_mask} as fast and the
look-up {tuned_ip}. A whole query over ORC runs {hive} as fast as with the built-ins, and takes
{scan} the time of a scan with no function. By row the median function is {row} as fast as its
peer, and {tuned_row} as fast as tuned Java is by batch. In Spark that query runs
{spark} as fast."""
CHINESE = """\
按批执行时（含 JNI 和全部拷贝），`mask_phone` 的速度是 {mask_peer} 的 {mask}，\
MD5 是 Hive 内置函数的 {md5}，IP 查询是官方客户端的 {ip}。
与直接处理整批字节、校验更少的手工优化 Java 相比，\
掩码的速度是它的 {tuned_mask}，IP 查询是 {tuned_ip}。
ORC 表上整条查询的速度是内置函数的 {hive}，耗时是不调用函数的扫描的 {scan}。
逐行执行时，各函数速度的中位数是同类实现的 {row}；与按批执行的手工优化 Java 相比是 {tuned_row}。
在 Spark 中，同一查询的速度是内置函数的 {spark}。"""


def publish(saved: Path, root: Path) -> None:
    def part(name: str) -> list[Row]:
        return load(saved / f"{name}.json") or sys.exit(f"no results of {name} are saved")

    functions = _in_order(part("functions"), [*workloads.USUAL, *workloads.OTHER])
    in_spark = part("spark")
    hive, flume, python = part("hive"), part("flume"), part("python")
    pipe = part("filter") + part("parquet")
    hosts = {"Hive": functions + hive, "Spark": in_spark, "Flume": flume}
    hosts |= {"`filter`": pipe, "Python": python}
    blocks = {
        "hive": _host(hive + functions, batch="By batch", row="By row"),
        "spark": _spark(in_spark),
        "flume": _host(flume, hivemask="hivemask"),
        "filter": _host(pipe, hivemask="hivemask"),
        "python": _host(python, hivemask="hivemask"),
        "database": _database(part("database")),
        "scaling": _worst(part("scaling")),
        "slower": _slower(hosts),
        "machine": _machine(),
    }
    _rewrite(root, "docs/performance.md", blocks)

    english = ENGLISH.format_map(_headline(functions, hive, in_spark, "{}x", "{} to {}"))
    _rewrite(root, "README.md", {"speed": textwrap.fill(english, 100, break_on_hyphens=False)})
    chinese = CHINESE.format_map(_headline(functions, hive, in_spark, "{} 倍", "{}到 {}"))
    _rewrite(root, "README.zh-CN.md", {"speed": chinese})

    by_name = {row.name: row for row in functions}
    tuned = [by_name[f"{w.name}, {workloads.AGAINST_TUNED}"] for w in workloads.CHARTED_TUNED]
    charted = [by_name[workload.name] for workload in workloads.CHARTED]
    (root / "docs" / "performance.svg").write_text(chart(charted + tuned), "utf-8")


def _in_order(rows: Sequence[Row], listed: Sequence[workloads.Workload]) -> list[Row]:
    """A row for each listed workload, then the rest."""
    names = [workload.name for workload in listed]
    by_name = {row.name: row for row in rows}
    if missing := [name for name in names if name not in by_name]:
        sys.exit(f"no results are saved for: {'; '.join(missing)}")
    return [by_name[name] for name in names] + [row for row in rows if row.name not in names]


def _rewrite(root: Path, name: str, blocks: dict[str, str]) -> None:
    text = (lab.ROOT / name).read_text("utf-8")
    for block, content in blocks.items():
        start, end = f"<!-- bench: {block} -->\n", "<!-- /bench -->"
        head, _, rest = text.partition(start)
        if end not in rest:
            sys.exit(f"{name} has no block {start}")
        text = f"{head}{start}{content}\n\n{rest[rest.index(end) :]}"
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text(text, "utf-8")
    print(f"wrote {root / name}")


def _grouped(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def _host(rows: Sequence[Row], **modes: str) -> str:
    lines = ([row.name, *map(row.cell, ["peer", *modes])] for row in rows)
    return table(["Work", "Fastest peer", *modes.values()], lines)


def _spark(rows: Sequence[Row]) -> str:
    """The whole jobs, then a line for each family of functions in each place."""
    registry = lab.registry()

    def family(row: Row) -> str:
        return f"{registry[row.function]['family']}, in {row.label.rpartition(', in ')[2]}"

    # The best of a family can be lost in the noise of the scan that is taken off it.
    def lowest(members: Sequence[Row], mode: str) -> str:
        gains = [row.gain(mode) for row in members if mode in row.modes]
        return f"**{with_error(min(gains, key=mean), 'x')}** at worst" if gains else ""

    lines = [[r.name, r.cell("peer"), r.cell("batch"), ""] for r in rows if not r.function]
    for name, members in _grouped((row for row in rows if row.function), family).items():
        gains = (lowest(members, mode) for mode in ("batch", "row"))
        lines.append([name, "each function's own", *gains])
    return table(["Work", "Fastest peer", "By batch", "By row"], lines)


def _database(rows: Sequence[Row]) -> str:
    def line(row: Row) -> list[str]:
        ours = f"{with_error(row.times['hivemask'])} {row.unit}"
        return [row.name, ours, row.cell("peer"), f"**{1 / mean(row.gain('hivemask')):.2f}**"]

    return table(["Work", "`publish`", "Beside", "Ratio"], map(line, rows))


def _worst(rows: Sequence[Row]) -> str:
    lines = []
    for label, group in _grouped(rows, lambda row: row.label).items():
        worst = max(group, key=lambda row: mean(row.times["hivemask"]))
        lines.append([label, worst.cell("hivemask"), f"`{worst.function}`"])
    return table(["Work", "At worst", "With"], lines)


def _slower(hosts: dict[str, list[Row]]) -> str:
    """All that is behind its peer, or not ahead by more than the error."""
    lines = []
    for host, rows in hosts.items():
        for row in (row for row in rows if row.peer):
            for mode in row.modes:
                gain = row.gain(mode)
                # One huge ratio, of a time near 0, can make the error larger than the mean.
                if mean(gain) - error(gain) < 1 and median(gain) < 2:
                    where = host if mode == "hivemask" else f"{host} by {mode}"
                    level = ": level" * (mean(gain) + error(gain) >= 1)
                    lines.append([where, row.name, row.peer, with_error(gain, "x") + level])
    return table(["Where", "Work", "Peer", "hivemask's speed"], lines) if lines else "Nowhere."


def _machine() -> str:
    info = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", info)
    features = [name for name in ("avx512f", "avx2", "vaes", "sha_ni", "asimd") if name in info]
    cpu = f"{model[1] if model else os.uname().machine} ({', '.join(features)})"
    cores = f"{os.cpu_count()} {'virtual ' * ('hypervisor' in info)}cores"
    sparks = " and ".join(f"{it} on Java {lab.jdk(SPARKS[it][1]).version}" for it in spark.RELEASES)
    hosts = f"Java {lab.jdk().version} and Hive {lab.STACKS['4.0'].hive}, and Spark {sparks}"
    return f"Measured on {cores} of {cpu},\nwith {hosts}."


def _headline(
    functions: list[Row], hive: list[Row], in_spark: list[Row], times: str, span: str
) -> dict[str, str]:
    """The READMEs' figures. `times` and `span` spell a ratio and a range."""

    def spelt(*gains: float) -> str:
        low, high = (times.format(figure(gain)) for gain in (min(gains), max(gains)))
        return low if low == high else span.format(low, high)

    def gains(rows: Iterable[Row], mode: str) -> list[float]:
        return [mean(row.gain(mode)) for row in rows]

    usual = {row.function: row for row in functions[: len(workloads.USUAL)]}
    tuned = [row for row in functions if row.peer == workloads.TUNED]
    query, scan = _query(hive)
    return {
        "mask": spelt(*gains([usual["mask_phone"]], "batch")),
        "mask_peer": usual["mask_phone"].peer,
        "md5": spelt(*gains([usual["md5_sensitive"]], "batch")),
        "ip": spelt(*gains([usual["ip2region"]], "batch")),
        "row": spelt(median(gains(usual.values(), "row"))),
        "tuned_mask": spelt(*gains((r for r in tuned if r.function != "ip2region"), "batch")),
        "tuned_ip": spelt(*gains((r for r in tuned if r.function == "ip2region"), "batch")),
        "tuned_row": spelt(*gains(tuned, "row")),
        "hive": spelt(*gains([query], "batch")),
        "scan": spelt(mean(query.times["batch"]) / mean(scan.times["batch"])),
        "spark": spelt(*gains((r for r in in_spark if r.peer and not r.function), "batch")),
    }


def _query(rows: Sequence[Row]) -> Sequence[Row]:
    """The whole query, and the scan with no function that is saved after it."""
    found = [index for index, row in enumerate(rows) if row.peer and not row.function]
    return rows[found[0] : found[0] + 2] if found else sys.exit("no results of a query are saved")
