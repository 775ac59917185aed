"""Each fuzz target under AddressSanitizer, for FUZZ_SECONDS (ten minutes unless set)."""

import pytest

from tests import lab

TARGETS = sorted(file.stem for file in (lab.ROOT / "fuzz" / "targets").glob("*.rs"))


@pytest.mark.parametrize("target", TARGETS)
def test_a_target_runs_clean(target):
    report = lab.run(["sh", "-c", f"make fuzz-{target} 2>&1"], cwd=lab.ROOT, timeout=24 * 3600)
    assert "\nDone " in report
