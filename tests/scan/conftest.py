from __future__ import annotations

from collections.abc import Iterator

import pytest

from tests import lab
from tests.table_job.cluster import Site, sites


@pytest.fixture(scope="module")
def site(hive: lab.HiveServer) -> Iterator[Site]:
    with sites(hive) as make:
        yield make()
