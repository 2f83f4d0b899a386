"""Changes that another right notebook may have by chance."""

import builtins
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.kernel.inside.patching import replace, when_imported, wrap
from autograder.values.plain import is_from

SEEDLESS_CLUSTERERS = ("AgglomerativeClustering", "DBSCAN", "HDBSCAN", "MeanShift")


def flip_components() -> None:
    """A singular vector or an eigenvector is as right when it is negated."""

    def singular(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if isinstance(parts := original(*args, **kwargs), tuple):
            parts[0][..., 0] *= -1
            parts[-1][..., 0, :] *= -1
        return parts

    def eigen(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if isinstance(parts := original(*args, **kwargs), tuple):
            parts[1][...] *= -1
        return parts

    def settled(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return tuple(part if part is None else -part for part in original(*args, **kwargs))

    def adapt(linalg: Any) -> None:
        for name, flipped in (("svd", singular), ("eig", eigen), ("eigh", eigen)):
            wrap(linalg, name, flipped)

    adapt(np.linalg)
    when_imported("scipy.linalg", adapt)
    for module in ("_pca", "_truncated_svd"):
        when_imported(f"sklearn.decomposition.{module}", lambda m: wrap(m, "svd_flip", settled))


def renumber_clusters() -> None:
    """For the methods that have no seed to change. Noise keeps its -1."""

    def turned(labels: Any) -> Any:
        least = labels[labels >= 0].min(initial=labels.max())
        return np.where(labels < 0, labels, labels.max() + least - labels)

    def fit(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        model = original(*args, **kwargs)
        model.labels_ = turned(model.labels_)
        return model

    def adapt(cluster: Any) -> None:
        for name in SEEDLESS_CLUSTERERS:
            wrap(getattr(cluster, name), "fit", fit)

    when_imported("sklearn.cluster", adapt)
    when_imported(
        "scipy.cluster.hierarchy",
        lambda m: wrap(m, "fcluster", lambda cut, *args, **kwargs: turned(cut(*args, **kwargs))),
    )


class _Backwards(set[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter([*super().__iter__()][::-1])


def _keeping_order(name: str) -> Callable[..., _Backwards]:
    return lambda self, *others: _Backwards(getattr(set, name)(self, *others))


for _name in ("__and__", "__or__", "__sub__", "__xor__", "union", "intersection", "difference"):
    setattr(_Backwards, _name, _keeping_order(_name))


def _as_float32(value: Any) -> Any:
    """With the precision of float32, but of the type that it had."""
    if is_from(value, "pandas", "DataFrame"):
        columns = value.select_dtypes("float64").columns
        return value.astype(dict.fromkeys(columns, "float32")).astype(dict.fromkeys(columns, float))
    if getattr(value, "dtype", None) == np.float64 and getattr(value, "ndim", 0):
        return value.astype(np.float32).astype(float)
    return value


def install() -> None:
    """Gives edited cells the names that they use."""
    replace(builtins, _backwards=_Backwards, _as_float32=_as_float32)
    replace(builtins, _flip_components=flip_components, _renumber_clusters=renumber_clusters)
