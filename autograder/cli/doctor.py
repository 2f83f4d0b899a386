"""`autograder doctor`: what this computer can do, found out by trying."""

import platform
import sys
import tempfile
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from autograder.cli.common import choose_language, language_option
from autograder.errors import GraderError, NoSandbox
from autograder.messages import Language, Message, Translatable

if TYPE_CHECKING:
    from autograder.kernel.runner import LocalRunner


@click.command("doctor")
@language_option
def command(language: Language | None) -> None:
    """Test the sandbox and a kernel on this computer, and show library versions."""
    from autograder.kernel.runner import LocalRunner

    def say(*lines: Translatable) -> None:
        for line in lines:
            click.echo(line.text(choose_language(language)))

    with LocalRunner() as runner:
        versions = [f"{name} {version}" for name, version in runner.versions.items()]
        say(Message("sandbox-doctor-system", system=platform.platform(), python=sys.executable))
        say(Message("sandbox-doctor-versions", versions=versions))
        say(Message("sandbox-doctor-scratch", folder=tempfile.gettempdir()))
        try:
            say(*_try_kernel(runner))
        except NoSandbox as refusal:
            with LocalRunner(sandbox=False) as unconfined:
                say(*_try_kernel(unconfined))
            say(refusal)
            sys.exit(1)

    from autograder.sandbox.confine import SIGNAL_SCOPE_ABI, working_abi

    say(Message("sandbox-doctor-on", abi=(abi := working_abi())))
    if abi < SIGNAL_SCOPE_ABI:
        say(Message("sandbox-doctor-signals"))


def _try_kernel(runner: "LocalRunner") -> Iterator[Message]:
    from autograder.runs import Probe, RunRequest

    source = "import matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.show()"
    font = Probe("chinese_font()", "from autograder.kernel.inside.fonts import chinese_font")
    result = runner.run(RunRequest(((1, source),), (font,), shown=True))
    (cell,) = result.cells
    if not any(output.kind == "png" for output in cell.outputs):
        raise GraderError(f"a kernel could not draw a figure: {cell.fault or cell.ending}")
    yield Message("sandbox-doctor-fresh" if runner.fresh else "sandbox-doctor-forked")
    if (seen := result.last(font)) and seen.value:
        yield Message("sandbox-doctor-font", name=seen.value)
    else:
        yield Message("sandbox-doctor-no-font")
