"""Finds a function under another name, or one that takes its arguments in another way."""

import ast
from collections.abc import Iterator
from itertools import islice, permutations

from autograder.checks.value import ValueCheck
from autograder.grading.found import Place, renamed
from autograder.grading.observed import Observed
from autograder.grading.search.progress import Progress, Way, is_right_at, on_each_data
from autograder.grading.search.survey import Form, Survey, parts_of
from autograder.source import names_bound
from autograder.values.compare import same

_MAX_FUNCTIONS = 30
_MAX_ARGUMENTS = 7
_MAX_ORDERS = 48
_CONVERSIONS = {
    "ndarray": "np.asarray({})",
    "matrix": "np.matrix({})",
    "list": "np.asarray({}).tolist()",
    "tuple": "tuple({})",
    "Series": "pd.Series(np.ravel({}))",
    "DataFrame": "pd.DataFrame({})",
    "Tensor": "__import__('torch').tensor({})",
}


def find_functions(progress: Progress) -> None:
    calls = progress.survey.calls
    tries = {check.id: dict(_tries(check, call, progress)) for check, call in calls}
    observed = progress.so_far(*(place for each in tries.values() for place in each))
    for check, call in calls:
        name = ast.unparse(call.func)
        free = {p: way for p, way in tries[check.id].items() if _is_free(way, name, progress.ways)}
        progress.tried[check.id] = {way.function for way in free.values()}
        if place := next((p for p in free if is_right_at(check, p, observed)), None):
            progress.ways[name], progress.names[name] = free[place], free[place].expression
            progress.accept(check, place, sure=True)
        elif place := next((p for p in free if _partly_holds(check, p, observed)), None):
            progress.accept(check, place, sure=False)


def _tries(check: ValueCheck, call: ast.Call, progress: Progress) -> Iterator[tuple[Place, Way]]:
    name, survey = ast.unparse(call.func), progress.survey
    others = survey.functions.keys() - progress.observed.lesson.names - names_bound(check.setup)
    is_named = name in survey.functions and name not in progress.lacking
    for function in [name] if is_named else sorted(others)[:_MAX_FUNCTIONS]:
        cell = [step.cell for step in survey.own_steps if function in step.makes][-1]
        for way in _ways(function, check, call, progress.key.parameters.get(name, ()), survey):
            if way.expression != name:
                probe = renamed(check.probes["subject"], progress.names | {name: way.expression})
                yield Place(cell, probe, name=function), way


def _is_free(way: Way, name: str, found: dict[str, Way]) -> bool:
    """A function answers one question, and in one way."""
    if name in found:
        return way == found[name]
    return all(way.function != other.function for other in found.values())


def _partly_holds(check: ValueCheck, place: Place, observed: Observed) -> bool:
    """Whether a function gives the answer among other things, or only a part of it."""
    matches = []
    for seen, answer in on_each_data(check, place, observed):
        got, want = ({None: each.value, **parts_of(each.value)} for each in (seen, answer))
        pairs = {(a, b) for a in got for b in want if same(got[a], want[b], check.rule)}
        matches.append(set() if len(got) == len(want) else pairs)
    return bool(matches and set.intersection(*matches))


def _ways(
    function: str, check: ValueCheck, call: ast.Call, known: tuple[str, ...], survey: Survey
) -> Iterator[Way]:
    """`known` are the solution's parameters. One of the same name keeps its meaning."""
    arguments, count = survey.functions[function], len(call.args)
    parameters = [parameter.arg for parameter in arguments.posonlyargs + arguments.args]
    straight = tuple(range(count))
    if arguments.vararg or takes_as_many(arguments, call):
        yield Way(function, function, straight, is_guess=False)
    ours, own = survey.rubric_call(check, call), survey.own_call(function)
    if not ours or count > _MAX_ARGUMENTS or not takes_as_many(arguments, call):
        return
    parameters = parameters[:count]
    meant = {getattr(a, "id", ""): at for at, a in enumerate(call.args)}
    meant |= {name: at for at, name in enumerate(known[:count])}
    named = {at: meant[name] for at, name in enumerate(parameters) if name in meant}
    forms = [own.get(name) for name in parameters]
    fitting = (
        order
        for order in permutations(straight)
        if all(order[at] == given for at, given in named.items())
        if all(_fits(ours[given], form) for given, form in zip(order, forms, strict=True))
    )
    orders = list(islice(fitting, _MAX_ORDERS))
    for order in orders:
        passed = [_converted(f"_{n}", ours[n], form) for n, form in zip(order, forms, strict=True)]
        if passed != [f"_{n}" for n in straight]:
            taken = ", ".join(f"_{n}" for n in straight)
            expression = f"(lambda {taken}, **_k: {function}({', '.join(passed)}, **_k))"
            alike = (
                o for o in orders if all(ours[a] == ours[b] for a, b in zip(o, order, strict=True))
            )
            yield Way(function, expression, order, is_guess=next(alike) != order)


def takes_as_many(arguments: ast.arguments, call: ast.Call) -> bool:
    most = len(arguments.posonlyargs) + len(arguments.args)
    return most - len(arguments.defaults) <= len(call.args) + len(call.keywords) <= most


def _rank(form: Form) -> int:
    return sum(length > 1 for length in form.shape)


def _fits(given: Form, own: Form | None) -> bool:
    """A table with one column looks like a vector, and so fits a table too."""
    return (
        not own
        or _rank(given) == _rank(own)
        or (_rank(given) > 0 and len(own.shape) == 2 and _rank(own) == 1)
    )


def _converted(argument: str, given: Form, own: Form | None) -> str:
    if not own or not given.shape or own.type_name not in _CONVERSIONS:
        return argument
    if _rank(given) == _rank(own) == 1 and len(given.shape) != len(own.shape):
        shape = tuple(-1 if length > 1 else 1 for length in own.shape)
        return _CONVERSIONS[own.type_name].format(f"np.reshape({argument}, {shape})")
    return (
        argument
        if own.type_name == given.type_name
        else _CONVERSIONS[own.type_name].format(argument)
    )
