"""The README's job, run by an installed copy of hivemask."""

import uuid
from pathlib import Path

from tests import lab
from tests.table_job.cluster import MASKED_PERSON, PERSON, PERSON_COLUMNS, PERSON_RULES, environment


def check_main_job(tree: Path, hive: lab.HiveServer) -> None:
    database = f"installed_{uuid.uuid4().hex[:8]}"
    env = {**environment(hive), "HIVEMASK_FUNCTION_DB": f"{database}_functions"}
    program = tree / "bin" / "hivemask"
    with hive.connect() as sql:
        sql.execute(f"CREATE DATABASE {database}")
        sql.load(f"{database}.person", PERSON_COLUMNS, [PERSON])
        lab.run([program, "install"], cwd=tree.parent, env=env)
        copy = ["copy", f"{database}.person", f"{database}.masked", "--rules", PERSON_RULES]
        lab.run([program, *copy], cwd=tree.parent, env=env)
        assert sql.query(f"SELECT * FROM {database}.masked") == [MASKED_PERSON]
