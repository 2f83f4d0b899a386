"""Whether a value that is right on public and hidden data could still be meant as something else.

It could if it is merely within a wide tolerance, as one of many similar scores may be, or if
another check has the same answer. Further draws of hidden data then decide. Where hidden data does
not move the answer at all, tables of another shape may.
"""

from dataclasses import replace

from autograder.checks.agreement import agree
from autograder.checks.base import DEFAULT_RULE
from autograder.checks.movement import as_of, with_original_knobs
from autograder.checks.value import ValueCheck
from autograder.grading.found import Place
from autograder.grading.observed import Observed
from autograder.grading.search.candidates import Candidate
from autograder.grading.search.progress import on_each_data
from autograder.grading.search.survey import MAX_PARTS, sizes_of
from autograder.runs import Scenario
from autograder.values.compare import Rule
from autograder.values.forms import as_numbers
from autograder.values.model import Value


def is_exact(check: ValueCheck, place: Place, observed: Observed) -> bool:
    """Whether it needs none of the room that the rubric gives beyond the usual."""
    rule = narrow(check.rule)
    return rule == check.rule or all(
        max(sizes_of(answer.value)) > MAX_PARTS or agree(replace(seen, rounding=0), answer, rule)
        for seen, answer in on_each_data(check, place, observed)
    )


def is_meant_for(check: ValueCheck, candidate: Candidate, observed: Observed) -> bool | None:
    """False if it proves to be something else; None if the data does not tell."""
    if (place := candidate.place).is_named:
        return True
    if not observed.moves(check):
        return (candidate.sure and _follows_the_shape(check, place, observed)) or None
    exact = is_exact(check, place, observed)
    if not exact:
        if not (datas := [d for d in observed.more_hidden_data if observed.answers(check, d)]):
            return None
        if not all(_gives(check, place, data, check.rule, observed) for data in datas):
            # A value that stands alone may be the answer, made in a slightly different way.
            return False if candidate.is_one_of_many else None
    rule = narrow(check.rule) if exact else check.rule
    datas = list(filter(None, (observed.public_data, observed.hidden_data)))
    verdicts = [
        _sides_with(check, other, place, rule, observed)
        for other in observed.lesson.checks
        if isinstance(other, ValueCheck) and other is not check
        if {_are_alike(check, other, data, rule, observed) for data in datas} - {None} == {True}
    ]
    return False if False in verdicts else None if None in verdicts else True


def narrow(rule: Rule) -> Rule:
    usual = DEFAULT_RULE
    return replace(rule, rtol=min(rule.rtol, usual.rtol), atol=min(rule.atol, usual.atol))


def _follows_the_shape(check: ValueCheck, place: Place, observed: Observed) -> bool:
    """Whether it is right on every run, in a way that it could not be for another check."""
    hidden, rule = observed.hidden_data, narrow(check.rule)
    if not hidden or check.setup or not (datas := observed.trial.key.reshaped(check)):
        return False
    if not _is_easily_hit(observed.answers(check, datas[0])[0].value):
        datas = datas[:1]
    others = (c for c in observed.lesson.checks if isinstance(c, ValueCheck) and c is not check)
    if any(all(_are_alike(check, other, d, rule, observed) for d in datas) for other in others):
        return False
    return all(_gives(check, place, data, check.rule, observed) for data in (hidden, *datas))


def _is_easily_hit(answer: Value) -> bool:
    """One of a few numbers that depend on the data may well be a small count twice running."""
    numbers = as_numbers(answer)
    return numbers is None or bool((numbers == numbers.round()).all() and abs(numbers).sum() < 1000)


def _gives(check: ValueCheck, place: Place, data: Scenario, rule: Rule, observed: Observed) -> bool:
    seen = as_of(place.values(with_original_knobs(observed, data)), place.cell)
    answers = (a for version in observed.versions for a in observed.answers(check, data, version))
    return seen is not None and any(agree(seen, answer, rule) for answer in answers)


def _are_alike(
    check: ValueCheck, other: ValueCheck, data: Scenario, rule: Rule, observed: Observed
) -> bool | None:
    ours, theirs = observed.answers(check, data), observed.answers(other, data)
    return agree(ours[0], theirs[0], rule) if ours and theirs else None


def _sides_with(
    check: ValueCheck, other: ValueCheck, place: Place, rule: Rule, observed: Observed
) -> bool | None:
    for data in observed.more_hidden_data:
        if _are_alike(check, other, data, rule, observed) is False:
            ours, theirs = (_gives(each, place, data, rule, observed) for each in (check, other))
            if ours != theirs:
                return ours
    return None
