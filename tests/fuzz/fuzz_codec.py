"""Fuzzes the decoder of values. Needs `pip install atheris`.

python tests/fuzz/fuzz_codec.py -max_total_time=600
"""

import sys
import tempfile
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["autograder"]):
    from autograder.values.codec import decode, encode
    from autograder.values.model import Formula, Frame, Series, Sparse

SEEDS = [
    [None, True, 1, -2.5e300, float("nan"), "text", {1: {2}, "k": [len]}],
    [np.eye(2), np.array([1, 2]), np.array([True]), np.array(["a", None, 1], dtype=object)],
    Series(["a", 1], np.array([1.0, 2.0])),
    Frame([0, 1], ["a", "b"], [np.array([1, 2]), np.array(["x", None])]),
    [1j, np.array([1j]), Formula("x", np.ones(24)), Sparse((9, 9), np.array([3]), np.ones(1))],
    [[1] * 1000, np.array(["a", None] * 500)],
]


def check(data):
    try:
        value = decode(data.decode(errors="replace"))
    except ValueError:
        return
    wire = encode(value)
    assert encode(decode(wire)) == wire


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(encode(seed).encode())
        atheris.Setup([*sys.argv, "-timeout=20", "-rss_limit_mb=1024", corpus], check)
        atheris.Fuzz()
