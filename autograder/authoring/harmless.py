"""Changes of a solution that leave it right. What they move is no part of an answer."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.grading.slips.edits import Edit, Site, called, edited, expression, sites_in
from autograder.kernel.inside.drafting.harmless import SEEDLESS_CLUSTERERS
from autograder.notebook import Cell, Notebook

_INSTALL = (
    "__import__('importlib').import_module('autograder.kernel.inside.drafting.harmless').install()"
)
_DECOMPOSITIONS = frozenset({"PCA", "TruncatedSVD", "svd", "eig", "eigh"})
_CLUSTERERS = re.compile(r"\w*KMeans|GaussianMixture|SpectralClustering|k_means")
_READS_DATA = re.compile(r"read_\w+|loadtxt|genfromtxt")
_OTHER_SEEDS = 4
"""Two clusters keep their numbers under every second seed."""


@dataclass(frozen=True)
class Harmless:
    kind: str
    """`numbering`, `sign`, `set` or `float32`."""
    notebook: Notebook


def harmless_changes(solution: Notebook) -> Iterator[Harmless]:
    sites = list(sites_in(solution))

    def changed(kind: str, edits: list[Edit], first: str = "") -> Harmless:
        notebook = edited(solution, *edits)
        start = Cell(min(c.number for c in notebook.cells) - 1, "code", f"{_INSTALL}\n{first}")
        return Harmless(kind, replace(notebook, cells=(start, *notebook.cells)))

    if clusterers := [site for site in sites if _CLUSTERERS.fullmatch(called(site.node))]:
        for step in range(1, _OTHER_SEEDS + 1):
            yield changed("numbering", [_reseeded(site, 1000 + step) for site in clusterers])
    if any(called(site.node) in (*SEEDLESS_CLUSTERERS, "fcluster") for site in sites):
        yield changed("numbering", [], "_renumber_clusters()")
    if any(called(site.node) in _DECOMPOSITIONS for site in sites):
        yield changed("sign", [], "_flip_components()")
    if sets := [edit for site in sites for edit in _backwards(site)]:
        yield changed("set", sets)
    if data := [site for site in sites if _is_data(site)]:
        rounded = [site.becomes("", expression("_as_float32({})", site.node)) for site in data]
        yield changed("float32", rounded)


def _backwards(site: Site) -> Iterator[Edit]:
    match site.node:
        case ast.Call(ast.Name("set")) | ast.SetComp() | ast.Set():
            yield site.becomes("", expression("_backwards({})", site.node))
        case ast.Call(ast.Attribute(_, "unique"), []):  # pandas keeps the order of the rows.
            yield site.becomes("", expression("{}[::-1]", site.node))


def _reseeded(site: Site, seed: int) -> Edit:
    call = site.node
    assert isinstance(call, ast.Call)
    keywords = [keyword for keyword in call.keywords if keyword.arg != "random_state"]
    keywords.append(ast.keyword("random_state", ast.Constant(seed)))
    return site.becomes("", ast.Call(call.func, call.args, keywords))


def _is_data(site: Site) -> bool:
    """Read from a file, or typed in or drawn as an array by a statement of its own."""
    name = called(site.node)
    is_made = name in ("array", "normal", "uniform", "randn", "rand", "linspace", "DataFrame")
    return bool(_READS_DATA.fullmatch(name)) or (is_made and site.parent is site.top)
