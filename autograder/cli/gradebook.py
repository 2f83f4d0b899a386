"""`autograder gradebook`: one sheet for the term."""

from pathlib import Path

import click

from autograder.cli.common import EXISTING, choose_language, language_option, write_output
from autograder.errors import UserError
from autograder.messages import Language, Message


def _weights(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    from autograder.exports.columns import read_number

    weights = {}
    for text in given:
        name, _equals, value = text.rpartition("=")
        if not name or name in weights or (weight := read_number(value.rstrip("%"))) is None:
            raise click.BadParameter(f"{text}: give each assignment once, such as hw1=20.")
        weights[name] = weight
    return weights


@click.command("gradebook")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=EXISTING)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The workbook to write, such as term.xlsx.",
)
@click.option(
    "--weight",
    "weights",
    metavar="ASSIGNMENT=N",
    multiple=True,
    callback=_weights,
    help="Give one for each assignment. Default: all count alike.",
)
@click.option(
    "--drop-lowest",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Leave out each student's N lowest percentages.",
)
@click.option("--zero-missing", is_flag=True, help="Give 0 where nothing was handed in.")
@click.option("--roster", type=EXISTING, help="Join results that were graded without a roster.")
@language_option
def command(
    folders: tuple[Path, ...],
    out: Path,
    weights: dict[str, float],
    drop_lowest: int,
    zero_missing: bool,
    roster: Path | None,
    language: Language | None,
) -> None:
    """Make one workbook for the term.

    Each DIR is a folder that `autograder grade` wrote.
    """
    from autograder.exports.term import Policy, Term
    from autograder.intake.matching import load_roster
    from autograder.store import current_results

    if out.suffix.lower() != ".xlsx":
        raise UserError(Message("export-term-kind", file=out))
    # `reports/*` also names the workbook of the last time.
    folders = tuple(folder for folder in folders if folder.resolve() != out.resolve()) or folders
    inputs = [*(folder / "grades.xlsx" for folder in folders), *filter(None, [roster])]
    if out.resolve() in map(Path.resolve, inputs):
        raise UserError(Message("export-own-sheet", file=out))
    classes = [current_results(folder) for folder in folders]
    policy = Policy(weights, drop_lowest, zero_missing)
    term = Term(classes, policy, load_roster(roster) if roster else None)
    language = choose_language(language, classes[0].language)
    write_output(out, term.xlsx(language))
    report = [Message("export-term-wrote", file=out, rows=len(term.rows), count=len(classes))]
    if count := sum(bool(term.total(row).unknown) for row in term.rows):
        report.append(Message("export-term-unknown", count=count))
    for message in report:
        click.echo(message.text(language))
