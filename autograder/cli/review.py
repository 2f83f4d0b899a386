"""`autograder review`: mark written answers and override checks in the browser."""

import getpass
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from autograder.cli.common import language_option
from autograder.messages import Language, Message


@click.command("review")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--as", "author", metavar="NAME", help="Kept with each mark. Default: your login.")
@language_option
def command(
    folder: Path, port: int, no_browser: bool, author: str | None, language: Language | None
) -> None:
    """Mark written answers and override checks, in the browser.

    DIR is the folder that `autograder grade` wrote.
    """
    from autograder.desk.server import serving
    from autograder.desk.state import Desk

    desk = Desk(folder, language)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serving(desk, port, author or _login()) as address, suppress(KeyboardInterrupt):
        click.echo(Message("desk-serving", address=address).text(desk.language))
        if sys.stdout.isatty() and not no_browser:
            click.launch(address)
        while True:
            time.sleep(60)
    click.echo(Message("desk-closed", path=folder).text(desk.language))


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # A container's user may have no name.
        return ""
