"""`autograder grade`"""

import os
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.ci import junit_option, report_to_ci
from autograder.cli.common import (
    EXISTING,
    LANGUAGE_KEY,
    NEW,
    jobs_option,
    language_option,
    not_nan,
    sandbox_option,
)
from autograder.messages import Language, Message

if TYPE_CHECKING:
    from autograder.grading.options import Options
    from autograder.results import ClassResults
    from autograder.rubric.assignment import Assignment


@click.command("grade")
@click.argument("folder", metavar="ASSIGNMENT", type=EXISTING)
@click.argument("submissions", type=EXISTING, required=False)
@click.option("--out", type=NEW, help="Output folder. Default: reports/<assignment>.")
@language_option
@jobs_option
@click.option("--roster", type=EXISTING, help="The class list, as CSV, XLSX or XLS.")
@click.option("--layouts", type=EXISTING, help="Your own file-name patterns, as TOML.")
@click.option(
    "--earlier", type=EXISTING, help="An earlier hand-in, to show that predictions came first."
)
@click.option("--deadline", help='Such as "2027-03-01 23:59".')
@click.option(
    "--late-penalty",
    type=click.FloatRange(0, 100),
    callback=not_nan,
    help="Percent of the score lost for each day begun.",
)
@click.option(
    "--forget",
    metavar="WHAT",
    multiple=True,
    help="Drop a source graded earlier, or: roster, deadline, late-penalty, layouts, earlier.",
)
@click.option("--dry-run", is_flag=True, help="Only show which file goes to which student.")
@click.option("--no-cache", is_flag=True, help="Run every notebook again. Marks are kept.")
@sandbox_option
@click.option(
    "--cluster", metavar="ADDRESS", help="Run notebooks on this Dask scheduler's workers."
)
@click.option("--progress", is_flag=True, hidden=True)
@junit_option
@click.option(
    "--min-score",
    type=float,
    help="Exit with 1 unless everyone has these points, counting those that await review.",
)
def command(
    folder: Path,
    submissions: Path | None,
    out: Path | None,
    language: Language | None,
    jobs: int | None,
    roster: Path | None,
    layouts: Path | None,
    earlier: Path | None,
    deadline: str | None,
    late_penalty: float | None,
    forget: tuple[str, ...],
    dry_run: bool,
    no_cache: bool,
    sandbox: bool,
    cluster: str | None,
    progress: bool,
    junit: Path | None,
    min_score: float | None,
) -> None:
    """Grade a folder, an archive or one notebook.

    The output folder keeps the hand-ins and options of earlier gradings. New SUBMISSIONS add to
    them, and the same are read anew. Without SUBMISSIONS, what it keeps is graded again.
    """
    from autograder.grading.options import Options, host_for, language_for
    from autograder.rubric.assignment import load_assignment

    assignment = load_assignment(folder)
    out = out or _default_out(assignment, language, move=not dry_run)
    language = language_for(out, language, assignment)
    click.get_current_context().meta[LANGUAGE_KEY] = language
    due = _parse_deadline(deadline) if deadline else None
    options = Options(
        out,
        language,
        jobs,
        roster,
        layouts,
        earlier,
        due,
        late_penalty,
        not no_cache,
        sandbox,
        cluster,
        forget,
    )
    if dry_run:
        return _show_hand_ins(submissions, options)

    def track(finished: Iterator[object], total: int) -> Iterable[object]:
        if progress:  # For the server, which runs this command.
            return map(click.echo, (f"{done}/{total}" for done, _ in enumerate(finished, 1)))
        if not sys.stderr.isatty():
            return finished
        from rich.progress import track

        title = Message("cli-grading").text(options.language)
        return track(finished, title, total, console=Console(stderr=True), transient=True)

    with host_for(assignment, submissions, options) as host:
        from rich.console import Console

        from autograder.grading.batch import grade_class
        from autograder.render.terminal import print_class_summary, print_line

        results = grade_class(assignment, submissions, options, host, track)
    print_class_summary(results, Console())
    for line in _remarks(results):
        print_line(Console(), line.text(language))
    click.echo(Message("cli-open", path=out / "index.html").text(language))
    report_to_ci(results, junit)
    if any(result.status == "grader_error" for result in results.submissions):
        sys.exit(3)
    if min_score is not None:
        below = sum(not (s.excused or s.can_reach(min_score)) for s in results.submissions)
        if below:
            click.echo(Message("cli-below", count=below, points=f"{min_score:g}").text(language))
            sys.exit(1)
    return None


def _parse_deadline(text: str) -> datetime:
    from autograder.intake.late import parse_deadline

    return parse_deadline(text)


def _default_out(assignment: "Assignment", language: Language | None, *, move: bool) -> Path:
    """The results of a renamed assignment are renamed with it."""
    from autograder.grading.options import language_for
    from autograder.grading.renamed import left_behind

    out = Path("reports", assignment.name)
    old = left_behind(out, assignment)
    if not (old and move):
        return old or out
    old.rename(out)
    moved = Message("store-renamed", old=old, new=out)
    click.echo(moved.text(language_for(out, language, assignment)))
    return out


def _remarks(results: "ClassResults") -> Iterator[Message]:
    from autograder.intake.late import late_warnings

    origins = [result.origin for result in results.submissions]
    yield from late_warnings(origins, results.deadline, results.late_percent_per_day)
    if untested := [check.title for check in results.checks if check.id in results.untested]:
        yield Message("store-untested", checks=untested)
    sources = list(dict.fromkeys(origin.source for origin in origins if origin.path))
    if "" in sources:
        yield Message("store-carried", count=sum(bool(o.path and not o.source) for o in origins))
    elif len(sources) > 1:
        yield Message("store-sources", names=sources)
    if count := sum(result.attempt_undecided for result in results.submissions):
        yield Message("store-attempts-waiting", count=count)
    if results.changes:
        yield Message("store-changes", count=len(results.changes))
    if not os.environ.get("CI"):  # A job's log may be public.
        for change in results.changes:
            who = f"{change.student} {change.name}".strip()
            yield Message("store-change", who=who, **change.model_dump(exclude={"student", "name"}))


def _show_hand_ins(submissions: Path | None, options: "Options") -> None:
    import tempfile

    from rich.console import Console
    from rich.table import Column, Table

    from autograder.grading.inputs import Inputs
    from autograder.intake import describe
    from autograder.intake.late import late_warnings

    inputs = Inputs(submissions, options)
    with tempfile.TemporaryDirectory(prefix="autograder-") as workspace:
        intake = inputs.hand_ins(Path(workspace))
    header, *rows = describe(intake, options.language, inputs.deadline)
    table = Table(*(Column(title, overflow="fold") for title in header))
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(table)
    for reason in intake.unmatched:
        console.print(f"- {reason.text(options.language)}")
    origins = (handin.origin for handin in intake.handins)
    for warning in late_warnings(origins, inputs.deadline, inputs.settings.late_percent_per_day):
        console.print(warning.text(options.language))
