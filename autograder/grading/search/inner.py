"""Finds a name that the notebook has only inside a function that does the whole exercise."""

import ast

from autograder.grading.found import Place, renamed
from autograder.grading.search.progress import Progress, call_in, is_right_at
from autograder.source import bound_by

_LOCAL = "__import__('autograder.kernel.inside.survey').kernel.inside.survey.local"


def find_locals(progress: Progress) -> None:
    """The variable has the rubric's own name, so it is their answer whether right or wrong."""
    owners: dict[str, tuple[int, str]] = {}
    for step in progress.survey.own_steps:
        match step.nodes:
            case [ast.FunctionDef(name, arguments, body)] if _needs_nothing(arguments):
                for local in progress.lacking & frozenset().union(*map(bound_by, body)):
                    owners[local] = step.cell, name
    for local, (_, function) in owners.items():
        progress.names.setdefault(local, f"{_LOCAL}({function}, {local!r})")
    observed = progress.so_far()
    for check in progress.wanted:
        if not call_in(check) and (inner := sorted(progress.observed.names(check) & owners.keys())):
            cell, function = owners[inner[0]]
            probe = renamed(check.probes["subject"], progress.names)
            place = Place(cell, probe, name=f"{function}(): {inner[0]}", is_named=True)
            if is_right_at(check, place, observed):
                progress.accept(check, place, sure=True)


def _needs_nothing(arguments: ast.arguments) -> bool:
    positional = len(arguments.posonlyargs) + len(arguments.args)
    return positional == len(arguments.defaults) and None not in arguments.kw_defaults
