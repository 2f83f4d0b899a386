"""Which libraries a notebook finds already imported: only such as it imports itself."""

import re
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from importlib import import_module
from io import StringIO

PRELOADED = (
    *("matplotlib", "mpl_toolkits", "networkx", "pandas", "scipy", "seaborn", "skimage"),
    *("sklearn", "statsmodels", "sympy", "torch"),
)
"""A template is not confined and must have one thread, so it imports from these packages alone."""
_SKLEARN = """
    cluster datasets datasets.data datasets.descr decomposition ensemble impute linear_model metrics
    model_selection naive_bayes neighbors neural_network pipeline preprocessing tree
"""


def _pyplot() -> None:
    import_module("matplotlib.pyplot")


def _pandas() -> None:
    import pandas

    # pandas and scikit-learn put off many imports until first use, which each run would pay for.
    table = pandas.read_csv(StringIO("a,b\n1,x\n2,y"))
    repr(table.describe()), table.to_html(), table.to_csv(), table.groupby("b").mean()
    import_module("pandas.plotting._matplotlib")


def _sklearn() -> None:
    import pandas
    import sklearn

    for name in _SKLEARN.split():
        import_module(f"sklearn.{name}")
    # An estimator's diagram is slow to make, and needs styles that a report would strip.
    sklearn.set_config(display="text")
    table = pandas.DataFrame({"a": [0.0, 1, 2, 3]})
    train, _ = sklearn.model_selection.train_test_split(table, random_state=0)
    repr(sklearn.linear_model.LinearRegression().fit(train, train["a"]))


def _torch() -> None:
    # Optimisers import this on first use, which takes longer than most lessons run.
    import_module("torch._dynamo")


_TIERS: dict[str, Callable[[], None]] = {
    "pyplot": _pyplot,
    "pandas": _pandas,
    "sklearn": _sklearn,
    "torch": _torch,
}
# Each implies the lighter ones, so that a whole class needs only a few templates.
_NEEDS = {
    "matplotlib": ("pyplot",),
    "pandas": ("pyplot", "pandas"),
    "sklearn": ("pyplot", "pandas", "sklearn"),
    "scipy": ("pyplot", "pandas", "sklearn"),
    "seaborn": ("pyplot", "pandas", "sklearn"),
    "statsmodels": ("pyplot", "pandas", "sklearn"),
    "torch": ("pyplot", "torch"),
}
_PACKAGES = "|".join(PRELOADED)
_IMPORT = re.compile(rf"(?:import |from |,) *({_PACKAGES})((?:\.[a-z]\w*)*)(?: import ([\w, ]+))?")
# Importing these does more than define things.
_NOT_AHEAD = re.compile(r"[.:](experimental|tests?|testing|conftest|backends|pylab|distributed)\b")
_MAX_MODULES = 100


def modules_in(sources: Iterable[str]) -> frozenset[str]:
    """What the code imports from the preloaded packages, as `module` or `module:name`."""
    found = set()
    for package, path, names in (match for text in sources for match in _IMPORT.findall(text)):
        found.add(package + path)
        found.update(f"{package}{path}:{name}" for name in re.findall(r"\b[a-z]\w*", names))
    return frozenset(sorted(name for name in found if not _NOT_AHEAD.search(name))[:_MAX_MODULES])


def tiers_for(sources: Iterable[str], lessons: Set[str] = frozenset()) -> tuple[str, ...]:
    """Each template is forked from the one that lacks its last tier.

    The last one lists those of the lesson's modules that lie in a package which the code imports.
    """
    packages = {match[0] for text in sources for match in _IMPORT.findall(text)}
    needed = {tier for package in packages for tier in _NEEDS.get(package, ())}
    more = ",".join(sorted(name for name in lessons if re.split("[.:]", name)[0] in packages))
    return tuple(tier for tier in _TIERS if tier in needed) + (f"import {more}",) * bool(more)


def load(tier: str) -> None:
    # A notebook that needs what is missing or broken will say so itself.
    if tier in _TIERS:
        with suppress(Exception):
            _TIERS[tier]()
        return
    for module, _, name in (part.partition(":") for part in tier.split()[1].split(",")):
        with suppress(Exception):
            __import__(module, fromlist=[name] if name else [])
