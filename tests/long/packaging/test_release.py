"""`make dist`, and its tarballs unpacked outside the checkout."""

import platform
import shutil
import subprocess
import zipfile

import pytest

from tests import lab
from tests.long.packaging import arm, calls
from tests.long.packaging.main_job import check_main_job

RELEASE = lab.ROOT / "dist" / "release"
TOOLCHAIN = lab.ROOT / "target" / "package" / "toolchain"
OLDEST_CPUS = {"x86_64": "Nehalem", "aarch64": "cortex-a53"}

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="a release needs x86_64")


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    assert shutil.which("qemu-aarch64"), "install qemu-user"
    lab.run(["make", "dist"], cwd=lab.ROOT, timeout=3600)
    trees = {}
    for machine in OLDEST_CPUS:
        folder = tmp_path_factory.mktemp(machine)
        (tarball,) = RELEASE.glob(f"hivemask-*-linux-{machine}.tar.gz")
        lab.run(["tar", "-xzf", tarball], cwd=folder)
        trees[machine] = folder / "hivemask"
    return trees


def test_the_checksums_cover_the_jar_the_tarballs_and_the_wheels(trees):
    assert lab.run(["sha256sum", "--check", "SHA256SUMS"], cwd=RELEASE).count(": OK") == 5


def test_one_jar_carries_both_libraries(trees):
    (jar,) = RELEASE.glob("*.jar")
    with zipfile.ZipFile(jar) as contents:
        assert b"memchr" in contents.read("META-INF/THIRD-PARTY")
        for machine, tree in trees.items():
            library = contents.read(f"io/hivemask/native/linux-{machine}/libhivemask.so")
            assert b"arrow-array" not in library
            assert b"panic-in-" not in library
            assert (tree / "lib" / "hivemask.jar").read_bytes() == jar.read_bytes()
    calls.check_corpus(calls.command(jar))


@pytest.mark.parametrize("machine", OLDEST_CPUS)
def test_the_program_runs_on_centos_7s_glibc_and_an_old_cpu(trees, machine):
    root = TOOLCHAIN / f"{machine}-conda-linux-gnu" / "sysroot"
    qemu = [f"qemu-{machine}", "-cpu", OLDEST_CPUS[machine], "-L", root]
    qemu += ["-E", f"LD_LIBRARY_PATH={root}/lib64", "-E", "LD_DEBUG=files"]
    rules = "0=mask_phone,1=md5_sensitive,2=ip_city"
    done = subprocess.run(
        [*qemu, trees[machine] / "bin" / "hivemask", "filter", "--rules", rules],
        input="13428282152\t1983/7/15\t124.236.223.17\n" * 100,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout == "134****2152\tb49a9e0026643b0a46858cd33759daf3\t石家庄市\n" * 100
    assert f"calling init: {root}/lib64/libc.so.6" in done.stderr


@pytest.mark.parametrize("machine", OLDEST_CPUS)
def test_the_jar_runs_on_an_old_cpu(trees, machine):
    java, *arguments = calls.command(trees[machine] / "lib" / "hivemask.jar")
    if machine == "x86_64":
        launcher = ["qemu-x86_64", "-cpu", OLDEST_CPUS[machine], java]
    elif shutil.which("apt-get"):
        launcher = arm.java(OLDEST_CPUS[machine])
    else:
        pytest.skip("a Java for Arm comes through apt")
    calls.check_corpus([*launcher, *arguments])


@pytest.mark.parametrize("machine", OLDEST_CPUS)
def test_the_rust_tests_pass_under_qemu(machine):
    report = lab.run(["make", f"test-qemu-{machine}"], cwd=lab.ROOT, timeout=3600)
    assert "test result: ok" in report


def test_the_tarball_runs_the_main_job(trees, hive):
    check_main_job(trees["x86_64"], hive)
