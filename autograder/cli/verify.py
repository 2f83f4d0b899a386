"""`autograder verify`"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from autograder.cli.common import choose_language, jobs_option, language_option, sandbox_option
from autograder.errors import UserError
from autograder.messages import Language, Message


@click.command("verify")
@click.argument(
    "folders", metavar="ASSIGNMENT...", type=click.Path(path_type=Path), nargs=-1, required=True
)
@click.option(
    "--slips",
    type=click.IntRange(0, 100_000),
    help="How many slips to make in the solution. Default: 24, and fewer if it is slow.",
)
@language_option
@jobs_option
@sandbox_option
def command(
    folders: tuple[Path, ...],
    slips: int | None,
    language: Language | None,
    jobs: int | None,
    sandbox: bool,
) -> None:
    """Test the rubric itself."""
    from autograder.authoring.verify import verify

    language = choose_language(language)
    worst = 0
    for folder in folders:
        if folder.is_file() and folder.suffix != ".toml" and len(folders) > 1:
            continue  # A README that `assignments/*` took in.
        try:
            with shown_progress(language) as progress:
                report = verify(
                    folder, language, jobs=jobs, slips=slips, sandbox=sandbox, progress=progress
                )
        except UserError as error:
            click.echo(error.text(language), err=True)
            worst = 2
            continue
        click.echo(f"{folder}: {report.text(language)}")
        worst = max(worst, int(bool(report.problems)))
    sys.exit(worst)


@contextmanager
def shown_progress(language: Language) -> Iterator[Callable[[Message, int, int], None]]:
    """A bar in a terminal, and elsewhere a line for each stage."""
    from rich.console import Console
    from rich.progress import Progress

    console, stages = Console(stderr=True), set()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def show(stage: Message, done: int, total: int) -> None:
            bar.update(task, description=stage.text(language), completed=done, total=total)
            if not console.is_terminal and stage.key not in stages:
                click.echo(stage.text(language), err=True)
            stages.add(stage.key)

        yield show
