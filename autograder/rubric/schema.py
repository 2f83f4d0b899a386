"""The shape of `assignment.toml` and `mistakes.toml`. Neither holds an expected value."""

import ast
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from autograder.messages import Language


def _expression(source: str) -> str:
    try:
        return ast.unparse(ast.parse(source.strip(), mode="eval"))
    except SyntaxError as error:
        raise ValueError(f"`{source}` is not a Python expression ({error.msg})") from None


def _statements(source: str) -> str:
    try:
        ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno} is not Python ({error.msg})") from None
    return source


Expression = Annotated[str, AfterValidator(_expression)]
Statements = Annotated[str, AfterValidator(_statements)]
Id = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Text(Table):
    """A teacher's words: one string, or `{ en = "…", zh = "…" }`."""

    en: str = ""
    zh: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, data: Any) -> Any:
        return {"en": data, "zh": data} if isinstance(data, str) else data

    def text(self, language: Language) -> str:
        return (self.zh or self.en) if language == "zh" else (self.en or self.zh)


class BaseCheck(Table):
    id: Id
    title: Text = Text()
    points: NonNegativeFloat
    hint: Text = Text()
    """Shown when points are lost."""


class ValueCheck(BaseCheck):
    """The probe gives what it gives in the reference."""

    kind: Literal["value"] = "value"
    probe: Expression
    setup: Statements = ""
    """Makes fresh inputs for a function call, from `rng`, `np` and `pd`."""
    rtol: NonNegativeFloat = 1e-4
    atol: NonNegativeFloat = 1e-6
    exact_shape: bool = False
    any_order: bool = False
    """The rows (or items) may come in any order."""
    accept: tuple[Expression, ...] = ()
    """Other right answers, evaluated in the reference."""
    section: tuple[str, ...] = ()
    """Spellings of a heading. Only a value assigned under it counts."""
    constant: bool = False
    """The answer does not depend on the data."""
    given: Expression | None = None
    """The same value, from the student's earlier work: if that slipped, this earns the credit."""
    provided: bool = False
    """The starter already computes it; the student only has to keep it right."""


class ThresholdCheck(BaseCheck):
    """The probe is a number within limits."""

    kind: Literal["threshold"]
    probe: Expression
    setup: Statements = ""
    measures: Text = Text()
    """What feedback calls the number, in place of the probe."""
    at_least: float | None = None
    at_most: float | None = None
    constant: bool = False


class RelationCheck(BaseCheck):
    """Several of the student's own values stand in a relation.

    `disjoint`: no item is in two of them. `ordered`: each rises, and ends before the next begins.
    `paired`: four probes, X and y of a part, then of the whole; each row keeps its own label.
    """

    kind: Literal["relation"]
    relation: Literal["disjoint", "ordered", "paired"]
    probes: tuple[Expression, ...] = Field(min_length=1)


class LeakageCheck(BaseCheck):
    """What was learned stays put when only the student's test rows change."""

    kind: Literal["leakage"]
    probe: Expression
    file: Annotated[str, AfterValidator(lambda name: PureWindowsPath(name).as_posix())]
    test_rows: Expression
    """The test rows: values of the column `key`, or positions from 0 where there is no key."""
    key: str | None = None


class Tier(Table):
    title: Text
    points: NonNegativeFloat
    """Earned in all on reaching this tier."""
    beat: Expression | None = None
    """A baseline's predictions, evaluated in the reference."""
    limit: float | None = None
    """Or a fixed figure for the metric."""


class ScoreCheck(BaseCheck):
    """Predictions earn tiers on labels that never enter the sandbox."""

    kind: Literal["score"]
    probe: Expression
    labels: str
    """A CSV in the reference folder; its last column holds the labels."""
    metric: Literal["mae", "rmse", "accuracy"]
    tiers: tuple[Tier, ...] = Field(min_length=1)
    constant: bool = False
    """The predictions need not be made by the notebook: a handed-in file will do."""


class PlottedSeries(Table):
    """Data that a figure must show, evaluated in the student's own notebook."""

    title: Text
    x: Expression | None = None
    y: Expression


class FigureCheck(BaseCheck):
    kind: Literal["figure"]
    series: tuple[PlottedSeries, ...] = ()
    needs: tuple[Literal["title", "xlabel", "ylabel", "legend", "diagonal"], ...] = ()


class Slot(Table):
    """A labelled place in the notebook's Markdown where the student writes."""

    labels: tuple[str, ...] = Field(min_length=1)
    placeholders: tuple[str, ...] = ()
    """Texts that count as unfilled, beside the starter's own."""


class WrittenCheck(BaseCheck, Slot):
    kind: Literal["written"]
    min_chars: PositiveInt | None = None
    max_chars: PositiveInt | None = None
    criteria: Text = Text()
    """Shown to the teacher while marking."""


class ExperimentCheck(BaseCheck):
    """One part of the predict-before-change record.

    `change`: exactly one knob changed, and nothing fixed did. `prediction`: one is written.
    `values`: the recorded old and new values are the real ones. `results`: the recorded results
    are real, and right for that knob value. `order`: the prediction came first.
    """

    kind: Literal["experiment"]
    part: Literal["change", "prediction", "values", "results", "order"]


Check = Annotated[
    ValueCheck
    | ThresholdCheck
    | RelationCheck
    | LeakageCheck
    | ScoreCheck
    | FigureCheck
    | WrittenCheck
    | ExperimentCheck,
    Field(discriminator="kind"),
]


class Knob(Table):
    """A setting that students may change. Its original value is the reference's first."""

    probe: Expression
    title: Text = Text()
    above: float | None = None
    at_most: float | None = None


class Quantity(Table):
    probe: Expression
    title: Text = Text()
    rtol: NonNegativeFloat = 0
    """How far a quoted figure may be off: training on another processor ends a little elsewhere."""


class Experiment(Table):
    prediction: Slot
    evidence: Slot
    results: tuple[Quantity, ...] = Field(min_length=1)
    """Numbers that a record may quote, and the rows of the before/after table."""
    fixed: tuple[Quantity, ...] = ()
    """What the experiment must leave alone."""


class Hidden(Table):
    enabled: bool = True
    variables: tuple[Expression, ...] = ()
    """Data that the notebook makes itself. Each is replaced where it is first assigned."""
    keep: tuple[str, ...] = ()
    """Numeric columns that must not vary. Ids and categories are kept without being listed."""


class LimitSettings(Table):
    """Overrides for `runs.Limits`."""

    cell_cpu_s: PositiveFloat | None = None
    total_cpu_s: PositiveFloat | None = None
    cell_idle_s: PositiveFloat | None = None
    memory_mb: PositiveInt | None = None
    disk_mb: PositiveInt | None = None
    output_mb: PositiveInt | None = None
    processes: PositiveInt | None = None


class Rubric(Table):
    format: Literal[1]
    title: Text = Text()
    language: Annotated[Language, BeforeValidator(lambda text: str(text).lower())] | None = None
    """Of reports, unless `--lang` says otherwise."""
    files: tuple[str, ...] = ()
    """Files that the notebook needs, beside everything under `data/`."""
    hidden: Hidden = Hidden()
    limits: LimitSettings = LimitSettings()
    knobs: tuple[Knob, ...] = Field(default=(), alias="knob")
    experiment: Experiment | None = None
    checks: tuple[Check, ...] = Field(alias="check", min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _value_is_the_default_kind(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("check"), list):
            checks = [{"kind": "value"} | c if isinstance(c, dict) else c for c in data["check"]]
            return data | {"check": checks}
        return data


class Edited(Table):
    """The reference with small edits, each `[text to find, its replacement]`."""

    id: Id
    edits: tuple[tuple[str, str], ...] = Field(min_length=1)


class Mistake(Edited):
    title: Text
    message: Text


class Variants(Table):
    """`mistakes.toml`: known wrong solutions, and other right ones."""

    format: Literal[1]
    mistakes: tuple[Mistake, ...] = Field(default=(), alias="mistake")
    alternatives: tuple[Edited, ...] = Field(default=(), alias="alternative")
