"""Which of a run's observations count for a check, and which of the key's answers they match."""

from dataclasses import dataclass

from autograder.grading.agreement import agree
from autograder.grading.key import Scenario, Variant
from autograder.grading.sections import section_cells
from autograder.grading.trial import Trial
from autograder.rubric.assignment import probes_of
from autograder.rubric.schema import Check, ValueCheck
from autograder.runs import Observation, Pin, RunResult
from autograder.values.codec import encode
from autograder.values.compare import EXACT, Rule

_BLANKS = (None, encode(None), encode(...))
_DEFAULT_RULE = Rule(*(ValueCheck.model_fields[name].default for name in ("rtol", "atol")))


@dataclass(frozen=True)
class Match:
    seen: Observation
    answer: Observation
    knobs: tuple[Pin, ...]
    variant: Variant


def rule_of(check: Check) -> Rule:
    if isinstance(check, ValueCheck):
        return Rule(check.rtol, check.atol, check.exact_shape, check.any_order)
    return _DEFAULT_RULE


def section_of(check: Check, trial: Trial) -> set[int] | None:
    """None if the check has no section; empty if it has one that cannot be found."""
    if isinstance(check, ValueCheck) and check.section:
        return section_cells(trial.notebook, trial.assignment.starter, check.section)
    return None


def sightings(check: Check, trial: Trial, run: RunResult) -> list[Observation]:
    """The values that a run gave for the check's subject, in order."""
    section = section_of(check, trial)
    return [s for s in run.values(probes_of(check)[0]) if not section or s.cell in section]


def is_blank(seen: Observation) -> bool:
    """`None` or `...`, as a starter leaves an answer."""
    return seen.wire in _BLANKS


def is_starters(check: Check, trial: Trial, seen: Observation) -> bool:
    """Whether the untouched starter gives this value on public data too."""
    return any(agree(seen, s, EXACT) for s in trial.starter.values(probes_of(check)[0]))


def styles(trial: Trial) -> list[Variant]:
    """The reference and its accepted alternatives, the student's own so far first."""
    return list(dict.fromkeys([trial.style, (), *((name,) for name in trial.key.alternatives)]))


def find_match(
    check: Check, trial: Trial, seen: list[Observation], variant: Variant
) -> Match | None:
    """The latest of the primary run's values that a variant of the reference also gives."""
    rule = rule_of(check)
    for candidate in reversed(seen):
        for knobs in trial.knob_settings(trial.primary_run, candidate.cell):
            for answer in trial.key.answers(check, _under(check, trial, knobs, variant), variant):
                if agree(candidate, answer, rule):
                    return Match(candidate, answer, knobs, variant)
    return None


def may_be(check: Check, trial: Trial, variant: Variant) -> bool:
    """False if the notebook differs from a variant even with the knobs turned back.

    The class shares that run of each mistake; only one that fits is run with a student's knobs.
    """
    if trial.key.provisional or not trial.original_pins:
        return True
    answers = trial.key.answers(check, trial.primary, variant)
    seen = sightings(check, trial, trial.baseline)
    return any(agree(s, a, rule_of(check)) for s in seen for a in answers)


def is_turned(check: Check, trial: Trial, seen: list[Observation]) -> bool:
    """Whether a knob that the student changed bears on the check's answer."""
    settings = (knobs for s in seen for knobs in trial.knob_settings(trial.primary_run, s.cell))
    return any(_touches(knobs, check, trial) for knobs in settings)


def _under(check: Check, trial: Trial, knobs: tuple[Pin, ...], variant: Variant) -> Scenario:
    """Spares a mistake one run per knob value, for a check that the knob does not touch."""
    spared = variant and not _touches(knobs, check, trial)
    return trial.primary if spared else trial.primary.pinning(*knobs)


def _touches(knobs: tuple[Pin, ...], check: Check, trial: Trial) -> bool:
    answers = trial.key.answers
    return answers(check, trial.primary) != answers(check, trial.primary.pinning(*knobs))
