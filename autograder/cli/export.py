"""`autograder export`: hand grades and feedback back to the course platform."""

from pathlib import Path

import click

from autograder.cli.common import choose_language, language_option, not_nan, write_output
from autograder.errors import UserError
from autograder.messages import Language, Message


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--sheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Fill in a copy of this CSV or XLSX sheet: from Canvas, Moodle, or any with an id column.",
)
@click.option("--column", metavar="NAME", help="The sheet's column for these grades.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="POINTS",
    callback=not_nan,
    help="Scale the grades to this maximum.",
)
@click.option(
    "--include-pending", is_flag=True, help="Export grades that await review, as earned so far."
)
@click.option("--zero-missing", is_flag=True, help="Give 0 to students who handed in nothing.")
@click.option("--replace", is_flag=True, help="Replace grades that the sheet already has.")
@click.option("--feedback-zip", is_flag=True, help="Write the reports to DIR/feedback.zip.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where the filled sheet goes. Default: DIR/<sheet>-filled.",
)
@language_option
def command(
    folder: Path,
    sheet: Path | None,
    column: str | None,
    out_of: float | None,
    include_pending: bool,
    zero_missing: bool,
    replace: bool,
    feedback_zip: bool,
    out: Path | None,
    language: Language | None,
) -> None:
    """Hand the grades and feedback in DIR back to the course platform."""
    from autograder.exports import feedback
    from autograder.exports.fill import Choices, fill_sheet
    from autograder.store import current_results

    choices = Choices(column, out_of, include_pending, zero_missing, replace)
    if sheet is None and (out or choices != Choices()):
        raise UserError(Message("export-needs-sheet"))
    results = current_results(folder)
    files: dict[Path, bytes] = {}
    report: list[Message] = []
    if sheet:
        out = out or folder / f"{sheet.stem}-filled{sheet.suffix}"
        if out.exists() and out.samefile(sheet):
            raise UserError(Message("export-own-sheet", file=sheet))
        if out.suffix.lower() != sheet.suffix.lower():
            raise UserError(Message("export-same-kind", file=out, suffix=sheet.suffix))
        filled = fill_sheet(sheet, results, choices)
        files[out] = filled.content
        report += [Message("export-wrote", file=out), *filled.report]
    if feedback_zip:
        archive = folder / "feedback.zip"
        files[archive], count = feedback.feedback_zip(results, folder / "students")
        report.append(Message("export-feedback", file=archive, count=count))
        if pending := sum(bool(submission.pending) for submission in results.submissions):
            report.append(Message("export-feedback-pending", count=pending))
    for path, content in files.items():
        write_output(path, content)
    gradebook = Message("export-gradebook", xlsx=folder / "grades.xlsx", csv=folder / "grades.csv")
    for message in report or [gradebook]:
        click.echo(message.text(choose_language(language, results.language)))
