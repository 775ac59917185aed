"""Installing from a git URL. Both ways build the last commit, not the working tree."""

import shutil
import subprocess

from tests import lab
from tests.long.packaging.main_job import check_main_job
from tests.table_job.cluster import environment

URL = lab.ROOT.as_uri()


def test_make_install_in_a_clone(tmp_path, hive):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    lab.run(["git", "clone", "--quiet", URL, clone])
    lab.run(["make", "install", "PROFILE=dev", f"PREFIX={prefix}"], cwd=clone, timeout=3600)
    shutil.rmtree(clone)
    check_main_job(prefix, hive)


def test_cargo_install_filters_and_says_where_to_get_the_jar(tmp_path, hive):
    lab.run(
        ["cargo", "install", "--debug", "--locked", "--git", URL, "hivemask", "--root", tmp_path],
        timeout=3600,
    )
    program = tmp_path / "bin" / "hivemask"
    masked = lab.run([program, "filter", "--rules", "0=mask_phone"], stdin="13428282152")
    assert masked == "134****2152\n"
    done = subprocess.run([program, "install"], env=environment(hive), capture_output=True)
    assert done.returncode == 3
    assert b"hivemask.jar" in done.stderr and b"release" in done.stderr
