"""The predict-before-change record. What changed is read from runs; the text is held against it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.experiment.fixed import disturbance
from autograder.checks.experiment.knobs import Turn, title_of
from autograder.checks.experiment.order import Order, order_of
from autograder.checks.experiment.outcomes import Comparison
from autograder.checks.experiment.prediction import Prediction, find_prediction
from autograder.checks.experiment.quotes import Quoting
from autograder.checks.experiment.recorded import judge_values
from autograder.checks.experiment.turns import turns_in_record, turns_in_run, was_restored
from autograder.checks.experiment.typed_in import cell_that_tries
from autograder.checks.experiment.view import view_of
from autograder.checks.finding import Cause, Finding, found
from autograder.checks.written import TOO_LONG, form_of
from autograder.messages import Language, Message
from autograder.notebook import Notebook
from autograder.records.form import Answer, Form
from autograder.records.prediction import Stance
from autograder.results import ExperimentResult
from autograder.runs import Observation, Probe
from autograder.tables import Experiment

PAST_LIMIT = "past-limit"
"""The slip of choosing a value that the rubric forbids."""
_PARTS = ("change", "prediction", "values", "results", "order")
_MAX_REPLAYS = 3


class ExperimentCheck(Check):
    """One part of the record.

    `change`: exactly one knob changed, and nothing fixed did. `prediction`: one is written.
    `values`: the recorded old and new values are the real ones. `results`: the recorded results
    are real, and right for that knob value. `order`: the prediction came first.
    """

    kind: Literal["experiment"]
    part: Literal["change", "prediction", "values", "results", "order"]

    on_code: ClassVar[bool] = False

    @property
    def probes(self) -> dict[str, Probe]:
        """The knobs and the results are observed once, for all five parts."""
        return {}

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        if not (lesson.experiment and lesson.knobs):
            yield Message("rubric-no-experiment")

    def judge(self, evidence: Evidence) -> Finding:
        return evidence.remembered(judge_experiment).findings[self.part]


@dataclass(frozen=True)
class ExperimentOutcome:
    findings: dict[str, Finding]
    """By `ExperimentCheck.part`."""
    attempted: bool
    comparison: Comparison | None = None
    order: Order = "not shown"

    def view(self, language: Language) -> ExperimentResult | None:
        """The before/after table, where exactly one knob changed."""
        if self.comparison is None or len(self.comparison.turns) != 1:
            return None
        return view_of(self.comparison, self.order, language)


def judge_experiment(evidence: Evidence) -> ExperimentOutcome:
    lesson, experiment = evidence.lesson, evidence.lesson.experiment
    if experiment is None:
        return ExperimentOutcome({}, attempted=False)
    form = form_of(evidence.notebook, lesson)
    if form.too_long:
        return ExperimentOutcome(dict.fromkeys(_PARTS, TOO_LONG), attempted=True)
    prediction = find_prediction(experiment.prediction, evidence.notebook, lesson)
    record = form.text(experiment.evidence)
    turns = turns_in_run(evidence, record)
    written = form.answer(experiment.evidence)
    cell = written.cell if written else None
    if not (
        turns or record or prediction.stance is Stance.PREDICTS or form.text(experiment.prediction)
    ):
        nothing = found(Cause.UNWRITTEN, Message("experiment-not-attempted"), cell=cell)
        return ExperimentOutcome(_as_one(evidence, dict.fromkeys(_PARTS, nothing)), attempted=False)

    comparison: Comparison | None
    if turns:
        comparison = Comparison(evidence, experiment, turns, prediction.text, record)
        findings = {"change": _judge_change(comparison), **_judge_record(comparison, form)}
    elif (comparison := _replay(evidence, experiment, record, prediction.text)) and (
        tried := _judge_typed_in(comparison)
    ):
        findings = {"change": tried, **_judge_record(comparison, form)}
    else:
        findings = _without_change(evidence, comparison)
    for part in ("values", "results"):
        findings[part] = replace(findings[part], answer=record, cell=cell)

    def read(version: Notebook) -> tuple[str, str]:
        earlier = find_prediction(experiment.prediction, version, lesson)
        text = earlier.text if earlier.stance >= prediction.stance else ""
        return text, form_of(version, lesson).text(experiment.evidence)

    order = order_of(evidence, comparison.turns[0], read) if comparison else "not shown"
    findings |= _judge_prediction(evidence, prediction, order)
    return ExperimentOutcome(findings, True, comparison, order)


def _as_one(evidence: Evidence, findings: dict[str, Finding]) -> dict[str, Finding]:
    """Parts that have one cause follow the first of them that the rubric has a check for."""
    checks = (check for check in evidence.lesson.checks if isinstance(check, ExperimentCheck))
    ids = {check.part: check.id for check in checks}
    root = next((part for part in findings if part in ids), None)
    if root is None:
        return findings
    rest = {part: replace(findings[root], follows=ids[root]) for part in findings if part != root}
    return findings | rest


def _judge_typed_in(replayed: Comparison) -> Finding | None:
    evidence, (turn,) = replayed.evidence, replayed.turns
    if not (cell := cell_that_tries(turn, replayed.tally(replayed.own).quoted, evidence)):
        return None
    turn = replace(turn, new=Observation(cell, turn.new.wire))
    changed = found(Cause.RIGHT, Message("experiment-changed", **turn.words), cell=cell)
    return disturbance(evidence, replayed.experiment, turn, replayed.after) or changed


def _judge_change(comparison: Comparison) -> Finding:
    evidence, turns = comparison.evidence, comparison.turns
    kept = [turn for turn in turns if not was_restored(evidence, turn)]
    turn = (kept or turns)[0]
    cell = turn.new.cell
    if len(turns) > 1:
        reason = Message("experiment-several", knobs=[title_of(turn.knob) for turn in turns])
        return found(Cause.WRONG if len(kept) > 1 else Cause.UNCLEAR, reason, cell=cell)
    if not turn.allowed:
        reason = Message("experiment-not-allowed", **turn.words)
        return Finding(Cause.WRONG, (reason,), cell, slip=PAST_LIMIT)
    if objection := disturbance(evidence, comparison.experiment, turn, comparison.after):
        return objection
    if not kept:
        return found(Cause.UNCLEAR, Message("experiment-set-back", **turn.words), cell=cell)
    return found(Cause.RIGHT, Message("experiment-changed", **turn.words), cell=cell)


def _judge_record(comparison: Comparison, form: Form) -> dict[str, Finding]:
    written = form.answer(comparison.experiment.evidence)
    if not (written and written.text):
        reason = Message("experiment-unfilled", label=comparison.experiment.evidence.labels[0])
        cause = Cause.WRONG
        if _is_recorded_elsewhere(comparison.turns, form, written):
            cause, reason = Cause.UNCLEAR, Message("experiment-unlabelled")
        parts = dict.fromkeys(("values", "results"), found(cause, reason))
        return _as_one(comparison.evidence, parts)
    elsewhere = "\n".join(answer.text for answer in form.answers.values() if answer is not written)
    values = [
        judge_values(turn, written.text, elsewhere, comparison.own) for turn in comparison.turns
    ]
    best = min(values, key=lambda v: (v.cause is not Cause.RIGHT, v.cause is Cause.WRONG))
    results = replace(comparison.judge(), rests_on=comparison.probes)
    if best.cause is Cause.WRONG and results.cause is not Cause.RIGHT:
        # Handing in another value than the one recorded is one slip, and no invention.
        evidence, experiment = comparison.evidence, comparison.experiment
        if replayed := _replay(evidence, experiment, written.text, comparison.prediction):
            reason = Message("experiment-results-other-value", **replayed.turns[0].words)
            results = found(Cause.UNCLEAR, reason)
    return {"values": best, "results": results}


def _is_recorded_elsewhere(turns: list[Turn], form: Form, written: Answer | None) -> bool:
    loose = "\n".join(line.text for line in form.loose)
    if written is None:  # Under a label of the student's own, it runs on from another answer.
        return bool(loose) or any(answer.text for answer in form.answers.values())
    return any(judge_values(turn, loose).cause is Cause.RIGHT for turn in turns)


def _replay(
    evidence: Evidence, experiment: Experiment, record: str, prediction: str
) -> Comparison | None:
    """The change that the record describes, if running it bears the record out."""
    for turn in turns_in_record(evidence, record)[:_MAX_REPLAYS]:
        comparison = Comparison(evidence, experiment, [turn], prediction, record)
        told = comparison.tally(comparison.own)
        changed = any(outcome.changed for outcome in comparison.own)
        if told.quoted or (changed and told.quoting is Quoting.REAL):
            return comparison
    return None


def _without_change(evidence: Evidence, replayed: Comparison | None) -> dict[str, Finding]:
    knobs = evidence.lesson.knobs
    unseen = [knob for knob in knobs if not evidence.public.values(Probe(knob.probe))]
    if replayed:
        (turn,) = replayed.turns
        cell = next((seen.cell for seen in evidence.public.values(Probe(turn.knob.probe))), None)
        finding = found(Cause.UNCLEAR, Message("experiment-restored", **turn.words), cell=cell)
    elif unseen:
        probes = tuple(Probe(knob.probe) for knob in unseen)
        cause = Cause.UNCLEAR if evidence.failed_before(probes) else Cause.WRONG
        finding = Finding(
            cause, (Message("experiment-unseen", knob=unseen[0].probe),), rests_on=probes
        )
    else:
        names = [f"`{knob.probe}`" for knob in knobs]
        finding = found(Cause.WRONG, Message("experiment-unchanged", knobs=names))
    return _as_one(evidence, dict.fromkeys(("change", "values", "results"), finding))


def _judge_prediction(
    evidence: Evidence, prediction: Prediction, order: Order
) -> dict[str, Finding]:
    cause, key = {
        Stance.NOTHING: (Cause.WRONG, "experiment-prediction-unfilled"),
        Stance.UNCLEAR: (Cause.UNCLEAR, "experiment-prediction-unclear"),
        Stance.PREDICTS: (Cause.RIGHT, "experiment-prediction-made"),
    }[prediction.stance]
    made = Finding(cause, (Message(key),), cell=prediction.cell, answer=prediction.text)
    checks = evidence.lesson.checks
    counts = any(isinstance(c, ExperimentCheck) and c.part == "order" and c.points for c in checks)
    said = Message(f"experiment-order-{order.replace(' ', '-')}")
    came_first = found(Cause.RIGHT, said)
    if order == "contradicted":
        came_first = found(Cause.UNCLEAR, said)
        if not counts:  # The teacher needs some points to decide about.
            made = replace(made, cause=Cause.UNCLEAR, reasons=(said,))
    elif order == "not shown" and counts:
        came_first = found(Cause.UNKNOWN, said)
    return {"prediction": made, "order": came_first}
