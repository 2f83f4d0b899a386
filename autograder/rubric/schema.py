"""The shape of `assignment.toml` and `mistakes.toml`. Neither holds an expected value."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from autograder.checks import AnyCheck
from autograder.messages import Language
from autograder.tables import Experiment, Expression, Id, Knob, Table, Text

RETIRED_KEYS = ("given",)
"""Keys of a check that older rubrics hold. They spell out the solution, so no pack gets them."""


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
    checks: tuple[AnyCheck, ...] = Field(alias="check", min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _in_todays_form(cls, data: Any) -> Any:
        """`value` is the default kind, and keys that no longer mean anything are dropped."""
        if isinstance(data, dict) and isinstance(data.get("check"), list):
            checks = [
                {"kind": "value"} | {k: v for k, v in check.items() if k not in RETIRED_KEYS}
                if isinstance(check, dict)
                else check
                for check in data["check"]
            ]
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
