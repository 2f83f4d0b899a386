"""CPU seconds to send and compare large values: python benchmarks/values.py"""

import time

import numpy as np
import pandas as pd

from autograder.values.codec import decode, encode
from autograder.values.compare import Rule, compare


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def table(rows, floats):
    rng = np.random.default_rng(0)
    columns = {f"x{n}": rng.normal(size=rows) for n in range(floats)}
    return pd.DataFrame(columns).assign(
        count=rng.integers(0, 100, rows), city=rng.choice(["Lima", "Oslo", "Xi'an"], rows)
    )


def main():
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(100_000) % 900, "D")
    values = {
        "100,000 by 12": table(100_000, 9).assign(day=days),
        "1,000,000 by 3": table(1_000_000, 1),
        "list of 1,000,000": np.random.default_rng(0).random(1_000_000).tolist(),
        "10 by 3": table(10, 1),
    }
    print(f"{'':18} wire MB  encode  decode compare any order")
    for name, value in values.items():
        wire, encode_s = timed(encode, value)
        want, decode_s = timed(decode, wire)
        difference, compare_s = timed(compare, decode(wire), want, Rule(1e-4, 1e-6))
        backwards = decode(encode(value[::-1]))
        stray, order_s = timed(compare, backwards, want, Rule(1e-4, 1e-6, any_order=True))
        assert difference is stray is None
        figures = len(wire) / 1e6, encode_s, decode_s, compare_s, order_s
        print(f"{name:18}", *(f"{figure:7.3f}" for figure in figures))


if __name__ == "__main__":
    main()
