"""The JNI door under AddressSanitizer, in a real JVM. The `batch` fuzz target covers the C ABI."""

import platform
import zipfile

from tests import lab
from tests.long.packaging import calls

TARGET = f"{platform.machine()}-unknown-linux-gnu"
FOLDER = lab.ROOT / "target" / "sanitized"


def test_the_corpus_through_jni_touches_only_its_own_memory(tmp_path):
    # A JVM cannot load Rust's static runtime, so the C compiler's shared one is loaded first.
    flags = "-Zsanitizer=address -Zexternal-clangrt"
    build = ["cargo", "build", "--locked", "--package=hivemask-core", "--target", TARGET]
    env = {"RUSTC_BOOTSTRAP": "1", "RUSTFLAGS": flags, "CARGO_TARGET_DIR": str(FOLDER)}
    lab.run(build, cwd=lab.ROOT, env=env)
    library = (FOLDER / TARGET / "debug" / "libhivemask.so").read_bytes()
    assert b"__asan_report_load" in library

    jar = tmp_path / "sanitized.jar"
    with zipfile.ZipFile(lab.JAR) as built, zipfile.ZipFile(jar, "w") as copy:
        assert any(name.endswith("libhivemask.so") for name in built.namelist())
        for name in built.namelist():
            copy.writestr(name, library if name.endswith("libhivemask.so") else built.read(name))
    runtime = {
        "LD_PRELOAD": lab.run(["cc", "-print-file-name=libasan.so"]).strip(),
        # The JVM handles its own faults, and frees nothing at exit.
        "ASAN_OPTIONS": "handle_segv=0:handle_sigfpe=0:detect_leaks=0",
    }
    calls.check_corpus(calls.command(jar, ["-Xcheck:jni"]), runtime)
