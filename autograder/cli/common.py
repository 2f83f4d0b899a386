"""Options that several commands share."""

import math
from pathlib import Path

import click

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.messages import Message
from autograder.messages import choose_language as choose_language

LANGUAGE_KEY = "autograder.language"

language_option = click.option(
    "--lang",
    "language",
    type=click.Choice(["zh", "en"], case_sensitive=False),
    help="Language of reports and messages. Default: the assignment's, else the system's.",
    callback=lambda context, _, value: context.meta.setdefault(LANGUAGE_KEY, value),
)
sandbox_option = click.option(
    "--no-sandbox",
    "sandbox",
    flag_value=False,
    default=True,
    help="Run notebooks with your own rights. Only for work that you trust.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 512),
    help="Notebooks to run at once. Default: one more than there are cores.",
)


def not_nan(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    """`nan` passes every range check."""
    if value and math.isnan(value):
        raise click.BadParameter("nan is not a number.", context, option)
    return value


def write_output(path: Path, content: bytes) -> None:
    try:
        write_atomic(path, content)
    except OSError as error:
        raise UserError(Message("export-unwritable", file=path, cause=error.strerror)) from error


EXISTING = click.Path(exists=True, path_type=Path)
NEW = click.Path(path_type=Path)
