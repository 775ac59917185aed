"""A small database whose key is replaced, with a kill at any step."""

from __future__ import annotations

import re
from collections.abc import Callable

from .cluster import Site, said
from .policies import Publisher
from .relay import Kill

CHANGE = re.compile(r"ALTER|CREATE EXTERNAL|DROP|INSERT|MSCK")
PEOPLE = ["7", "8", "9"]


class Rekeying:
    """Three people, who each have a visit on a day of their own. The first day is history."""

    def __init__(self, site: Site) -> None:
        self.site, self.key = site, site.pub
        said(site.relayed("keygen", self.key))
        site.load("people", "id int, n string", [(int(id), id) for id in PEOPLE])
        site.partitioned("visits", "id int", "dt int", {f"dt={id}": [id] for id in PEOPLE})
        tables = {
            "people": {"id": "pseudonym_id", "n": "keep"},
            "visits": {"id": "pseudonym_id", "dt": "keep"},
        }
        self.publisher = Publisher(site, tables, f'key = "{self.key}"')
        self.publisher.run()
        site.sql.execute(f"ALTER TABLE {site.raw}.visits DROP PARTITION (dt={PEOPLE[0]})")

    def replace_key(self) -> None:
        self.before = self.tokens("people")
        said(self.site.relayed("keygen", self.key, "--succeeds", self.key))

    def tokens(self, table: str) -> dict[str | None, str | None]:
        """Each person's. Only between two renames does the table have another name."""
        names = self.site.tables()
        if table not in names:
            (table,) = (it for it in names if it.startswith(table) and it.endswith("_old"))
        rows = self.site.rows(table)
        assert sorted(str(person) for _, person in rows) == PEOPLE
        return {person: token for token, person in rows}

    def moved(self) -> list[bool]:
        """For each table, whether it is under the new key. None is partly so."""
        moved = []
        for table in self.publisher.tables:
            (has_moved,) = {it != self.before[who] for who, it in self.tokens(table).items()}
            moved.append(has_moved)
        return moved

    def kill(self, is_last: Callable[[str], object]) -> bool:
        """Runs --rekey up to the change that `is_last` picks. Returns whether it got there."""
        killed = []

        def before(statement: str) -> None:
            if CHANGE.match(statement) and is_last(statement):
                killed.append(statement)
                raise Kill

        done = self.site.relayed(*self.publisher.command("--rekey"), before=before)
        assert killed or done.returncode == 0, done.stdout + done.stderr
        return bool(killed)

    def is_said_to_be_mixed(self) -> bool:
        done = self.site.relayed("scan", self.site.pub, "--check")
        is_mixed = "the keys are mixed" in done.stdout + done.stderr
        assert done.returncode == 4 or not is_mixed
        return is_mixed

    def assert_finished(self) -> None:
        assert self.moved() == [True, True] and self.tokens("people") == self.tokens("visits")
        self.site.assert_tidy("people", "visits")
