"""The three ways in which Hive evaluates a function, each checked against the query's plan."""

from __future__ import annotations

from .sql import Row, Session

_FETCH = {"hive.fetch.task.conversion": "more"}
_TASK = {"hive.fetch.task.conversion": "none"}
_VECTORIZED = "hive.vectorized.execution.enabled"
# The last lets Hive 2.3 vectorize text files.
_BATCH = {**_TASK, _VECTORIZED: "true", "hive.vectorized.use.vector.serde.deserialize": "true"}


def by_fetch(sql: Session, query: str) -> list[Row]:
    """Row by row inside HiveServer2, with no job."""
    with sql.settings(_FETCH):
        plan = sql.plan(query)
        assert "Stage-0 is a root stage" in plan and "Stage-1" not in plan, plan
        return sql.query(query)


def by_row(sql: Session, query: str) -> list[Row]:
    """Row by row in a task."""
    with sql.settings({**_TASK, _VECTORIZED: "false"}):
        return sql.query(query)


def by_batch(sql: Session, query: str) -> list[Row]:
    """A batch at a time in a task, with no adaptor between Hive and any function."""
    with sql.settings(_BATCH):
        plan = sql.plan(query)
        assert "Execution mode: vectorized" in plan, plan
        assert "VectorUDFAdaptor(" not in plan and "usesVectorUDFAdaptor: true" not in plan, plan
        assert "notVectorizedReason" not in plan, plan
        return sql.query(query)


def as_planned(sql: Session, query: str) -> list[Row]:
    """In a task, vectorized wherever Hive sees fit."""
    with sql.settings({**_TASK, _VECTORIZED: "true"}):
        return sql.query(query)
