"""The parts of a rubric that several kinds of check share."""

import ast
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeFloat, model_validator

from autograder.messages import Language
from autograder.source import expression_tree, syntax_tree
from autograder.values.model import Opaque, Value


def _expression(source: str) -> str:
    try:
        return ast.unparse(expression_tree(source.strip()))
    except SyntaxError as error:
        raise ValueError(f"`{source}` is not a Python expression ({error.msg})") from None


def _statements(source: str) -> str:
    try:
        syntax_tree(source)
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


class Slot(Table):
    """A labelled place in the notebook's Markdown where the student writes."""

    labels: tuple[str, ...] = Field(min_length=1)
    placeholders: tuple[str, ...] = ()
    """Texts that count as unfilled, beside the starter's own."""


class Knob(Table):
    """A setting that students may change. Its original value is the reference's first."""

    probe: Expression
    title: Text = Text()
    above: float | None = None
    at_most: float | None = None

    def allows(self, value: Value) -> bool:
        if isinstance(value, int | float):
            too_low = self.above is not None and not value > self.above
            return not too_low and (self.at_most is None or value <= self.at_most)
        return not isinstance(value, Opaque)


class Quantity(Table):
    probe: Expression
    title: Text = Text()
    rtol: NonNegativeFloat = 0
    """How far a quoted figure may be off: training on another processor ends a little elsewhere."""
    also: tuple[str, ...] = ()
    """Other names that students give it, in any language."""
    better: Literal["higher", "lower"] | None = None
    """Needed only where its name does not say."""
    items: tuple[Text, ...] = ()
    """For a short list of numbers, the name of each."""


class Experiment(Table):
    prediction: Slot
    evidence: Slot
    results: tuple[Quantity, ...] = Field(min_length=1)
    """Numbers that a record may quote, and the rows of the before/after table."""
    fixed: tuple[Quantity, ...] = ()
    """What the experiment must leave alone."""
