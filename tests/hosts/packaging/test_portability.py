"""The check that guards a release refuses what CentOS 7 could not load."""

from scripts.package.portability import problems
from tests import lab


def library(folder, body, *flags):
    (folder / "a.c").write_text(f"#include <sys/random.h>\n#include <unistd.h>\n{body}")
    lab.run(["cc", "-shared", "-fPIC", "-o", folder / "a.so", folder / "a.c", *flags])
    return folder / "a.so"


def test_old_symbols_pass(tmp_path):
    assert problems(library(tmp_path, "int f() { return getpid(); }")) == []


def test_a_newer_symbol_and_a_search_path_do_not(tmp_path):
    newer = library(tmp_path, "long f(void *to) { return getrandom(to, 1, 0); }", "-Wl,-rpath,/x")
    assert problems(newer) == [
        "needs GLIBC_2.25",
        "looks for libraries in a folder of the build machine",
    ]
