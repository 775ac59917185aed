"""Kills copies between their statements, as a power cut would, and checks what each kill leaves."""

from __future__ import annotations

import itertools
import math
import re
import shutil
from collections.abc import Callable, Iterable

from .cluster import Site
from .relay import Kill, Refuse

KINDS = ["same columns", "other columns", "same partitions", "one partition", "no locations"]

_CHANGE = re.compile(r"ALTER|CREATE EXTERNAL|DROP|INSERT|MSCK")
_CREATES_STAGING = re.compile(r"CREATE EXTERNAL TABLE `\w+`\.`t__hivemask_([0-9a-f]{16})`")
_ENOUGH = "the swap is finished, so this run's own copy is not needed"


class Refreshes:
    """Refreshes of one table by one kind of swap. Each row says which refresh wrote it."""

    def __init__(self, site: Site, kind: str) -> None:
        self.site, self.kind = site, kind
        self._number = 0
        self.refill()
        site.copy("t", "t", self._arguments[0])
        self._whole = [self.rows]

    def refill(self) -> None:
        self._number += 1
        mark = str(self._number)
        if self.kind == "other columns":
            self.site.load("t", f"a{mark} string", [(mark,)])
            self._arguments, self.rows = [f"a{mark}_0"], [(mark,)]
            return
        self.site.partitioned("t", "a string", "dt string", {"dt=1": [mark], "dt=2": [mark]})
        self._arguments, self.rows = {
            "same partitions": (["a_0,dt_0"], [(mark, "1"), (mark, "2")]),
            "one partition": (["a_0,dt_0", "--partition", "dt=2"], [("1", "1"), (mark, "2")]),
        }.get(self.kind, (["a_0"], [(mark,), (mark,)]))

    def run(self, is_last: Callable[[str], bool]) -> bool:
        """Copies, up to the change that `is_last` picks. Returns whether it was killed there."""
        site, last = self.site, [""]

        def before(statement: str) -> None:
            if run := _CREATES_STAGING.match(statement):
                # By now it has cleaned up after all earlier runs.
                assert site.tables() == ["t", f"t__hivemask_{run[1]}_lock"]
                found = site.rows("t")
                assert found in self._whole
                self._whole = [found, self.rows]
            if self.kind == "no locations" and "SET LOCATION" in statement:
                raise Refuse("Permission denied")
            if _CHANGE.match(statement) and is_last(statement):
                last[0] = statement
                raise Kill

        done = site.relayed(*site.copy_command("t", "t", *self._arguments), before=before)
        assert last[0] or done.returncode == 0 or _ENOUGH in done.stderr, done.stderr
        # Only between two renames is there no table of the target's name.
        is_between = last[0].endswith(f"RENAME TO `{site.pub}`.`t`")
        name = next(t for t in site.tables() if t.endswith("_old")) if is_between else "t"
        assert site.rows(name) in self._whole, last[0]
        return bool(last[0])

    def assert_finished(self) -> None:
        assert self.site.rows("t") == self.rows
        self.site.assert_tidy("t")


def kill_one_swap_at_every_step(site: Site, kind: str) -> int:
    """Each run takes the first one's swap one statement further, and dies. Returns the kills."""
    refreshes = Refreshes(site, kind)
    refreshes.refill()
    seen: set[str] = set()
    swapping = []

    def is_last(statement: str) -> bool:
        if not swapping:
            swapping.extend(re.findall(r"_([0-9a-f]{16})_lock.*hivemask\.journal", statement))
            return False
        if _CREATES_STAGING.match(statement):
            raise Refuse(_ENOUGH)
        is_of_later_run = swapping[0] not in statement and "__hivemask_" in statement
        step = statement.replace("_lock`", "_dead`")
        if is_of_later_run or step in seen or "_lock` RENAME" in statement:
            return False
        seen.add(step)
        return True

    while refreshes.run(is_last):
        # The killed run's own lock says nothing, and a pile of them would only cost time.
        for name in site.tables():
            if name.endswith("_lock") and swapping[0] not in name:
                site.sql.execute(f"DROP TABLE {site.pub}.{name}")
                shutil.rmtree(site.folder / name, ignore_errors=True)
    refreshes.assert_finished()
    return len(seen)


def kill_each_run_a_step_later(site: Site, kind: str, steps: Iterable[int]) -> int:
    """Each run cleans up after the one before, and dies in a copy of its own. Returns the kills."""
    refreshes = Refreshes(site, kind)
    kills = 0
    for last_step in itertools.chain(steps, [math.inf]):
        made: list[str] = []

        def is_last(statement: str, made: list[str] = made, last_step: float = last_step) -> bool:
            if made or _CREATES_STAGING.match(statement):
                made.append(statement)
            return len(made) > last_step

        refreshes.refill()
        if not refreshes.run(is_last):
            break
        kills += 1
    refreshes.assert_finished()
    return kills
