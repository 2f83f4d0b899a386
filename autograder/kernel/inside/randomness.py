"""Makes all that a notebook leaves unseeded follow from the run's seed."""

import hashlib
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import numpy.random.bit_generator

from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import replace, when_imported, wrap

GLOBAL_GENERATORS = (vars(random)["_inst"], np.random.mtrand._rand)
_PASSING_THROUGH = (__name__, wrap.__module__, "random")

_draws: Counter[str] = Counter()


def derive(seed: int, purpose: str) -> int:
    """Hashed, so that a run with seed 0 does not repeat a student's own `seed(0)`."""
    return int.from_bytes(hashlib.sha256(f"{seed}:{purpose}".encode()).digest()[:4])


def install() -> None:
    # NumPy takes the entropy of every unseeded generator from this one name.
    wrap(numpy.random.bit_generator, "randbits", lambda original, bits: entropy())
    wrap(random.Random, "seed", _seed_python)
    replace(random, seed=GLOBAL_GENERATORS[0].seed)
    when_imported("torch", _seed_torch)


def start(seed: int, purpose: str = "notebook") -> None:
    _draws.clear()
    random.seed(derive(seed, f"{purpose} random"))
    np.random.seed(derive(seed, f"{purpose} numpy"))
    if torch := sys.modules.get("torch"):
        _seed_torch(torch)


@contextmanager
def set_aside() -> Iterator[None]:
    """The block draws the same numbers wherever it runs, and the notebook's own draws go on."""
    with kept({}), ExitStack() as undo:
        undo.callback(_draws.update, dict(_draws))
        undo.callback(_draws.clear)
        start(journal.request.seed + journal.request.input_seed, "probe")
        yield


@contextmanager
def kept(namespace: dict[str, Any]) -> Iterator[None]:
    """After the block, every generator of the notebook's is where it was before."""
    with ExitStack() as undo:
        for source in (*GLOBAL_GENERATORS, *namespace.values()):
            if isinstance(source, random.Random):
                undo.callback(source.setstate, source.getstate())
            elif isinstance(source, np.random.RandomState):
                undo.callback(source.set_state, source.get_state(legacy=False))
            elif isinstance(source, np.random.Generator):
                undo.callback(setattr, source.bit_generator, "state", source.bit_generator.state)
        if torch := sys.modules.get("torch"):
            undo.callback(torch.set_rng_state, torch.get_rng_state())
        yield


def entropy() -> int:
    # One stream per calling module, or a library's first import would shift the notebook's.
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in _PASSING_THROUGH:
        frame = frame.f_back
    caller = str(frame.f_globals.get("__name__"))
    _draws[caller] += 1
    return derive(journal.request.seed, f"{caller} {_draws[caller]}")


def _seed_python(
    seed: Callable[..., None], self: object, a: object = None, version: int = 2
) -> None:
    # The template's temporary names must stay unpredictable.
    seed(self, entropy() if a is None and journal.folder else a, version)


def _seed_torch(torch: Any) -> None:
    torch.default_generator.manual_seed(derive(journal.request.seed, "torch"))
