"""Mistakes that are common in the field. Each kind has its words in `mistake.ftl`."""

import ast
import re
from collections.abc import Iterator

from autograder.grading.slips.edits import Change, Edit, Site, altered, called, expression
from autograder.notebook import Notebook
from autograder.source import names_bound, read_by

_LIBRARIES = frozenset({"np", "numpy", "math", "torch", "pd", "statistics", "stats", "scipy"})
_LEFT_OUT = {
    "sqrt": "no-root",
    "abs": "no-absolute-value",
    "absolute": "no-absolute-value",
    "fabs": "no-absolute-value",
    "square": "not-squared",
    "dropna": "gaps-kept",
    "sort_values": "not-sorted",
}
_MISTAKEN_FOR = {
    "mean": [("sum", "sum-for-mean"), ("median", "median-for-mean")],
    "sum": [("mean", "mean-for-sum")],
    "median": [("mean", "mean-for-median")],
    "std": [("var", "variance-for-deviation")],
    "var": [("std", "deviation-for-variance")],
    "log": [("log10", "log-base"), ("log2", "log-base")],
    "log2": [("log", "log-base")],
    "log10": [("log", "log-base")],
}
_OPPOSITES = [("max", "min"), ("argmax", "argmin"), ("idxmax", "idxmin"), ("nlargest", "nsmallest")]
for _one, _other in _OPPOSITES:
    _MISTAKEN_FOR |= {_one: [(_other, "wrong-end")], _other: [(_one, "wrong-end")]}
_ERRORS = "__import__('numpy').ravel({}) - __import__('numpy').ravel({})"
_METRICS = {
    "mean_absolute_error": [
        ("no-absolute-value", "{}.mean()"),
        ("no-absolute-value", "-{}.mean()"),
        ("squared-for-absolute", "({} ** 2).mean()"),
        ("sum-for-mean", "abs({}).sum()"),
    ],
    "mean_squared_error": [
        ("not-squared", "abs({}).mean()"),
        ("sum-for-mean", "({} ** 2).sum()"),
    ],
}
"""What comes of working a metric out by hand, and wrongly."""
_REDUCTIONS = ("mean", "sum", "std", "var", "max", "min", "argmax", "argmin")
_ONE_WAY_METRICS = re.compile(
    r"(precision|recall|r2|explained_variance)_score|confusion_matrix|\w+_percentage_error"
)
_HELD_OUT = re.compile(r"(?<![a-z])(test|valid|val|te|ts)(?![a-z])|Test")
_BOUNDARIES = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def common_edits(solution: Notebook, work: list[Site]) -> Iterator[Edit]:
    for site in work:
        if isinstance(site.node, ast.Call):
            yield from _of_function(site, site.node)
            yield from _of_arguments(site, site.node)
        else:
            yield from _of_formula(site)
    yield from _of_rows(solution, work)


def _subject(call: ast.Call) -> ast.expr | None:
    """`x` in both `np.sqrt(x)` and `x.sqrt()`."""
    if isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value) not in _LIBRARIES:
        return call.func.value
    return call.args[0] if call.args else None


def _of_function(site: Site, call: ast.Call) -> Iterator[Edit]:
    name, subject = called(call), _subject(call)
    if subject and name in _LEFT_OUT:
        yield site.becomes(_LEFT_OUT[name], subject)
    for other, kind in _MISTAKEN_FOR.get(name, ()):
        if isinstance(call.func, ast.Attribute):
            yield site.becomes(kind, altered(call, func=altered(call.func, attr=other)))
        elif other in ("min", "max"):
            yield site.becomes(kind, altered(call, func=ast.Name(other)))
    if name == "root_mean_squared_error":
        yield site.becomes("no-root", expression("{} ** 2", call))
    if name == "mean_squared_error" and not _is_root(site.parent):
        yield site.becomes("root-taken", expression("{} ** 0.5", call))
    if name in _METRICS and len(call.args) == 2:
        errors = expression(_ERRORS, *call.args)
        for kind, formula in _METRICS[name]:
            yield site.becomes(kind, expression(formula, errors))
    if name == "norm" and "linalg" in ast.unparse(call.func):
        yield site.becomes("no-root", expression("{} ** 2", call))
    if name in ("transform", "fit_transform") and call.args:
        if re.search("scal|norm|^sc?s?\\.", ast.unparse(call.func), re.IGNORECASE):
            yield site.becomes("not-scaled", expression("({}, {})[1]", call, call.args[0]))
        if name == "transform" and isinstance(call.func, ast.Attribute):
            again = altered(call.func, attr="fit_transform")
            yield site.becomes("fitted-again", altered(call, func=again))


def _is_root(node: ast.AST) -> bool:
    half = isinstance(node, ast.BinOp) and ast.unparse(node.right) in ("0.5", "1 / 2")
    return called(node) == "sqrt" or (half and isinstance(getattr(node, "op", None), ast.Pow))


def _of_arguments(site: Site, call: ast.Call) -> Iterator[Edit]:
    name = called(call)
    given = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}

    def setting(kind: str, key: str, value: object = None) -> Edit:
        others = [keyword for keyword in call.keywords if keyword.arg != key]
        own = [] if value is None else [ast.keyword(key, ast.Constant(value))]  # type: ignore[arg-type]
        return site.becomes(kind, altered(call, keywords=others + own))

    if name in ("std", "var"):
        # The default is 0 in NumPy and 1 in pandas, so one of the two changes nothing.
        yield from (setting("ddof", "ddof", n) for n in (0, 1) if given.get("ddof") != str(n))
    if given.get("axis") in ("0", "1", "-1"):
        yield setting("wrong-axis", "axis", int(given["axis"] == "0"))
        yield setting("no-axis", "axis")
    elif name in _REDUCTIONS and isinstance(call.func, ast.Attribute) and call.args:
        *data, axis = call.args
        if ast.unparse(axis) in ("0", "1", "-1"):
            other = ast.Constant(int(ast.unparse(axis) == "0"))
            yield site.becomes("wrong-axis", altered(call, args=[*data, other]))
            yield site.becomes("no-axis", altered(call, args=data))
    if "random_state" in given:
        yield setting("no-seed", "random_state")
    if "stratify" in given:
        yield setting("not-stratified", "stratify")
    if name in ("sort_values", "sort_index"):
        yield setting("wrong-order", "ascending", given.get("ascending") == "False")
    if name == "sorted" or (name == "sort" and not call.args):
        yield setting("wrong-order", "reverse", given.get("reverse") != "True")
    if _ONE_WAY_METRICS.fullmatch(name) and len(call.args) >= 2:
        first, second, *rest = call.args
        yield site.becomes("arguments-swapped", altered(call, args=[second, first, *rest]))


def _of_formula(site: Site) -> Iterator[Edit]:
    match node := site.node:
        case ast.BinOp(base) if _is_root(node):
            yield site.becomes("no-root", base)
        case ast.BinOp(base, ast.Pow(), ast.Constant(2)):
            yield site.becomes("not-squared", base)
        case ast.BinOp(total, ast.Div(), count) if _is_count(count):
            yield site.becomes("sum-for-mean", total)
        case ast.BinOp(centred, ast.Div(), spread) if called(spread) == "std":
            yield site.becomes("not-scaled", centred)
        case ast.BinOp(values, ast.Sub(), centre) if called(centre) == "mean":
            yield site.becomes("not-centred", values)
        case ast.Compare(_, [sign]) if type(sign) in _BOUNDARIES:
            yield site.becomes("boundary", altered(node, ops=[_BOUNDARIES[type(sign)]()]))


def _is_count(node: ast.expr) -> bool:
    return bool(re.fullmatch(r"len\(.*\)|.*\.(size|shape\[0\])|[mnN]", ast.unparse(node)))


def _of_rows(solution: Notebook, work: list[Site]) -> Iterator[Edit]:
    """Training rows for test rows and the reverse, told by names such as `X_train` and `X_test`."""
    names = sorted({name for cell in solution.code for name in names_bound(cell.source)})
    training = {
        name: twin
        for name in names
        for word in ("train", "Train", "tr")
        if (twin := _HELD_OUT.sub(word, name)) != name and twin in names
    }
    held_out = {twin: name for name, twin in training.items()}
    scored: list[Change] = []
    for site in work:
        node = site.node
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in training:
            # A statement that prepares the test rows themselves is right to read them.
            if not names_bound(ast.unparse(site.top)) & training.keys():
                scored += site.becomes("", training[node.id]).changes
        elif called(node) == "fit" and read_by(node) & held_out.keys():
            parts = [
                (part, part.node.id)
                for part in work
                if isinstance(part.node, ast.Name) and part.node.id in held_out
                if any(part.node is inner for inner in ast.walk(node))
            ]
            for kind, template in (("fitted-on-test", "{1}"), ("fitted-on-all", _JOINED)):
                texts = [(part, template.format(name, held_out[name])) for part, name in parts]
                yield Edit(kind, tuple(part.becomes(kind, text).changes[0] for part, text in texts))
    # Predictions and labels are often a statement or two apart, and must change together.
    for cell in dict.fromkeys(change.cell for change in scored):
        yield Edit("training-rows", tuple(change for change in scored if change.cell == cell))


_JOINED = (
    "(__import__('pandas').concat if hasattr({0}, 'iloc') else __import__('numpy').concatenate)"
    "([{0}, {1}])"
)
