"""Documents of millions of tiny values, under a cap on memory. Failing to allocate would abort."""

import resource
import subprocess

from tests import lab

MIB = 1 << 20


def capped(mebibytes, command, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB, mebibytes * MIB))

    # Each of glibc's arenas reserves address space that it may never use.
    environment = {"MALLOC_ARENA_MAX": "1"}
    return subprocess.run(
        command, preexec_fn=cap, env=environment, capture_output=True, timeout=300, **options
    )


def filter_json(rules, data, *flags):
    command = [lab.PROGRAM, "filter", "--format", "json", "--threads", "1", "--rules", rules]
    return capped(256, [*command, *flags], input=data.encode())


def test_masking_takes_memory_for_its_input_and_its_result_only():
    count = 8_000_000
    done = filter_json("$=mask_name", f"[{'1,' * count}1]")
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout == b"[" + b'"*",' * count + b'"*"]\n'


def test_a_result_past_the_limit_is_refused_before_it_is_allocated():
    lines = f"[1]\n[{'1,' * 8_000_000}1]\n[1]\n"
    done = filter_json("$=sm3", lines, "--on-error", "drop")
    assert (done.returncode, done.stdout.count(b"\n"), len(done.stdout)) == (0, 2, 2 * 69)
    assert b"line 2 would give a result that is over the limit" in done.stderr
