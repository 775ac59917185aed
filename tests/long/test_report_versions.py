"""report's query for groups gives the same figures on each release of Hive."""

from tests.report import risks
from tests.table_job.cluster import new_site_on_each_hive  # noqa: F401


def test_the_risk_figures_are_those_of_a_plain_group_by(new_site):
    risks.check(new_site())
