"""`autograder new`"""

import sys
from pathlib import Path

import click

from autograder.cli.common import choose_language, language_option, sandbox_option
from autograder.messages import Language, Message


@click.command("new")
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="Of the assignment's folders. Default: the notebook's.")
@click.option(
    "--course",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder for assignments/ and reference/. Default: the current one.",
)
@click.option(
    "--starter",
    "handout",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The notebook that the class already has. Default: one is made from the solution.",
)
# For `serve`: no file is taken from outside the notebook's folder, and no command is advised.
@click.option("--uploaded", is_flag=True, hidden=True)
@language_option
@sandbox_option
def command(
    notebook: Path,
    name: str | None,
    course: Path,
    handout: Path | None,
    uploaded: bool,
    language: Language | None,
    sandbox: bool,
) -> None:
    """Draft an assignment from a solved notebook, and test the draft."""
    from autograder.authoring.draft import draft
    from autograder.cli.verify import shown_progress

    with shown_progress(choose_language(language)) as progress:
        made = draft(
            notebook,
            course,
            name,
            language,
            handout=handout,
            confined=uploaded,
            sandbox=sandbox,
            progress=progress,
        )
    click.echo(made.summary)
    if not uploaded:
        folder = f'"{made.folder}"' if " " in str(made.folder) else made.folder
        click.echo(Message("draft-next", folder=folder).text(made.language))
    # A weak test of the teacher's own is reported, but it is no fault of the draft.
    sys.exit(int(bool(made.report.findings)))
