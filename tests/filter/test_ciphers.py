"""A second implementation of `encrypt`, `encrypt_sm4` and a successor's seal, from docs/keys.md."""

import base64
import hmac
import json
import random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.cmac import CMAC

from tests import lab
from tests.lab.corpus import subkey


def siv(algorithm, key, value):
    mac_key, stream_key = key[: len(key) // 2], key[len(key) // 2 :]

    def mac(message):
        cmac = CMAC(algorithm(mac_key))
        cmac.update(message)
        return cmac.finalize()

    lacking = 16 - len(value) % 16
    padded = value + bytes([lacking]) * lacking
    iv = mac(padded[:-16] + bytes(a ^ b for a, b in zip(padded[-16:], mac(bytes(16)))))
    counter = (int.from_bytes(iv, "big") & ~(1 << 63 | 1 << 31)).to_bytes(16, "big")
    hidden = Cipher(algorithm(stream_key), modes.CTR(counter)).encryptor().update(padded)
    return base64.urlsafe_b64encode(iv + hidden).rstrip(b"=").decode()


@pytest.mark.parametrize(
    ("function", "algorithm", "labels"),
    [
        ("encrypt", algorithms.AES, ["encrypt-mac", "encrypt"]),
        ("encrypt_sm4", algorithms.SM4, ["encrypt-sm4"]),
    ],
)
def test_a_second_implementation_agrees(masked, tmp_path, function, algorithm, labels):
    lab.write_key(tmp_path)
    rng, key = random.Random(1), b"".join(map(subkey, labels))
    values = ["".join(rng.choices("a1张 ", k=length)) + "." for length in range(100)]
    tokens = masked(["--home", tmp_path, "--rules", f"0={function}"], "\n".join(values) + "\n")
    assert tokens.split() == [siv(algorithm, key, value.encode()) for value in values]


def test_the_seal_of_a_successor_is_as_documented():
    keys = lab.ROOT / "tests" / "keys"
    (record,) = keys.glob("*.successor")
    sealing = subkey("predecessor", (keys / "old").read_text())
    seal = hmac.digest(sealing, subkey("successor"), "sha256")
    assert json.loads(record.read_bytes())["seal"] == seal.hex()
