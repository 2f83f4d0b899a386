"""Tries a solution's function, and slips in it, on many inputs within one run."""

import json
import time
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

from autograder.kernel.inside.isolation import copies_in, quiet
from autograder.kernel.inside.uses import Snapshot
from autograder.kernel.inside.watchdog import OutOfTime, Watchdog
from autograder.source import names_read
from autograder.values.codec import decode, encode
from autograder.values.compare import Rule, same
from autograder.values.contents import is_plain, numbers_within
from autograder.values.model import Value

_SEEDS = 3
_LIMIT_S = 1.0
_ALL_SLIPS_S = 3.0
_DIVERGED = 1e30
_RULE = Rule(rtol=1e-3, atol=1e-9)
_watchdog = Watchdog()


def try_calls(name: str, calls: list[tuple[str, str]], slips: list[str]) -> str:
    """For each call (a setup and an expression), the slips that it shows; None if it is unfit."""
    shell = InteractiveShell.instance()
    namespace = shell.user_ns
    names = {name, *(word for call in calls for text in call for word in names_read(text))}

    def value_of(call: tuple[str, str], seed: int, limit_s: float) -> Value:
        inputs = {"np": np, "pd": import_module("pandas"), "rng": np.random.default_rng(seed)}

        def evaluate() -> str:
            exec(call[0], inputs)
            return encode(eval(call[1], namespace | inputs))

        with suppress(Exception, SystemExit, OutOfTime):
            return decode(_watchdog.call(evaluate, limit_s))
        return None

    found: list[list[int] | None] = []
    right: dict[int, tuple[Value, float]] = {}
    used = Snapshot(namespace).reach(names)
    with quiet(shell), copies_in(namespace, used):
        for place, call in enumerate(calls):
            start_s, first = time.process_time(), value_of(call, 0, _LIMIT_S)
            took_s = time.process_time() - start_s
            others = (value_of(call, seed, _LIMIT_S) for seed in range(1, _SEEDS if call[0] else 1))
            found.append([] if _is_sound(first) and all(map(_is_sound, others)) else None)
            if found[-1] is not None:
                right[place] = first, took_s
        deadline_s = time.process_time() + _ALL_SLIPS_S
        for number, slip in enumerate(slips):
            if time.process_time() > deadline_s:
                break
            with suppress(Exception):
                exec(slip, namespace)
                for place, (value, took_s) in right.items():
                    got = value_of(calls[place], 0, 0.05 + 5 * took_s)
                    if not same(got, value, _RULE):
                        found[place] = [*(found[place] or ()), number]
                        if got is None:  # It may never end, and one such wait is enough.
                            break
    return json.dumps(found)


def _is_sound(value: Any) -> bool:
    if value is None or not is_plain(value):
        return False
    parts = list(numbers_within(value))
    return not any(np.isnan(n).all() or (np.abs(n) > _DIVERGED).any() for n in parts if n.size)
