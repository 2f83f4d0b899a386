"""The `autograder` command. Each subcommand imports its work only when it runs."""

import ctypes
import gc
import importlib
import io
import sys
import traceback
from typing import Any, NoReturn

import click

from autograder.cli.common import LANGUAGE_KEY, choose_language
from autograder.errors import GraderError, UserError
from autograder.messages import Message, Translatable

COMMANDS = (
    "serve",
    "grade",
    "check",
    "review",
    "export",
    "gradebook",
    "new",
    "verify",
    "release",
    "doctor",
    "demo",
)
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"autograder.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(50_000)  # Imports and cached runs make many objects, and little garbage.
        if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
            # Or each thread would hold on to the largest blocks that it has ever freed.
            libc.mallopt(_M_MMAP_THRESHOLD, 2**22)
            libc.mallopt(_M_TRIM_THRESHOLD, 2**22)  # That call alone leaves it far too eager.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # A code page may lack a student's character.
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except UserError as error:
            _refuse(ctx, error)
        except GraderError as error:
            click.echo(str(error), err=True)
            ctx.exit(3)
        except KeyboardInterrupt:
            ctx.exit(130)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if isinstance(error, OSError) and (path := error.filename2 or error.filename):
                _refuse(ctx, Message("store-disk-error", path=path, cause=error.strerror))
            traceback.print_exc()
            ctx.exit(3)


def _refuse(ctx: click.Context, cause: Translatable) -> NoReturn:
    click.echo(cause.text(choose_language(ctx.meta.get(LANGUAGE_KEY))), err=True)
    ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="autograder")
def main() -> None:
    """Grade machine-learning notebooks, with feedback that names the mistake.

    \b
    Exit codes: 0 done, 1 something checked failed, 2 bad usage or a bad
    assignment, 3 the grader's own fault.
    """
