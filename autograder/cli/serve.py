"""`autograder serve`: the whole course in a browser."""

import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from autograder.cli.common import choose_language, language_option
from autograder.errors import NoSandbox
from autograder.messages import Language, Message


@click.command("serve")
@click.argument(
    "folder", metavar="[COURSE]", type=click.Path(file_okay=False, path_type=Path), default="."
)
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1, this computer only.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="Default: 8000.")
@click.option(
    "--url",
    default="",
    envvar="AUTOGRADER_URL",
    help="The address that people use, such as https://ml.example.edu behind a proxy.",
)
@click.option("--allow-http", is_flag=True, help="Allow plain HTTP beyond this computer.")
@click.option("--link", is_flag=True, help="Only print a new link for the teacher.")
@language_option
def command(
    folder: Path,
    host: str,
    port: int,
    url: str,
    allow_http: bool,
    link: bool,
    language: Language | None,
) -> None:
    """Run the course in a browser, for teachers, assistants and students.

    COURSE holds assignments/ and reference/, or is new. Default: the current folder.
    """
    language = choose_language(language)
    if sys.platform != "linux":
        raise NoSandbox(Message("serve-not-linux"))
    from autograder.serve.address import checked_address
    from autograder.serve.server import serving
    from autograder.serve.site import Site

    address = checked_address(host, port, url, allow_http=allow_http)
    site = Site(folder, language)
    teacher = site.first_teacher()

    def show_link(base: str) -> None:
        key = site.people.new_first_link(teacher)
        click.echo(Message("serve-first-link", link=f"{base}/link#{key}").text(language))

    if link:
        return show_link(address.base_url(port))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(site, address) as base:
        click.echo(Message("serve-serving", path=folder, address=base).text(language))
        # Anything but a terminal is a log, which gets a link only while there is no other way in.
        if sys.stdout.isatty() or teacher.last_seen is None:
            show_link(base)
        else:
            click.echo(Message("serve-no-link").text(language))
        while True:
            time.sleep(60)
    return None
