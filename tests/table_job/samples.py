"""A second implementation of `in_sample`, from docs/keys.md."""

import hmac

from tests import lab


def is_chosen(person: object, percent: float) -> bool:
    extracted = hmac.digest(bytes(32), bytes.fromhex(lab.TEST_KEY), "sha256")
    subkey = hmac.digest(extracted, b"sample\x01", "sha256")
    drawn = int.from_bytes(hmac.digest(subkey, str(person).encode(), "sha256")[:8], "big")
    return person is not None and drawn % 1_000_000 < percent * 10_000
