from __future__ import annotations

from collections.abc import Callable, Iterator

import pytest

from tests import lab
from tests.table_job.cluster import Site, sites


@pytest.fixture(scope="session")
def new_site(hive: lab.HiveServer) -> Iterator[Callable[[], Site]]:
    with sites(hive) as make:
        yield make


@pytest.fixture
def site(new_site: Callable[[], Site]) -> Site:
    return new_site()
