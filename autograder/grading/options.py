"""How a class is to be graded. Light to import, so that kernels start while the rest is loaded."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.kernel.runner import LocalRunner
from autograder.messages import Language, choose_language
from autograder.rubric.assignment import Assignment
from autograder.runs import Host
from autograder.store.layout import Layout
from autograder.store.settings import Settings, published_results


@dataclass(frozen=True)
class Options:
    """The output folder remembers `roster` to `late_percent_per_day`. None leaves one as it is."""

    out: Path
    language: Language
    jobs: int | None = None
    roster: Path | None = None
    layouts: Path | None = None
    earlier: Path | None = None
    deadline: datetime | None = None
    late_percent_per_day: float | None = None
    reuse_cache: bool = True
    sandbox: bool = True
    cluster: str | None = None
    forget: tuple[str, ...] = ()
    """Settings and sources that the folder is to forget."""


def language_for(out: Path, asked: Language | None, assignment: Assignment) -> Language:
    known = None if asked else Settings.load(Layout(out)) or published_results(Layout(out))
    return choose_language(asked, known.language if known else assignment.rubric.language)


@contextmanager
def host_for(assignment: Assignment, submissions: Path | None, options: Options) -> Iterator[Host]:
    layout = Layout(options.out)
    settings = Settings.load(layout)
    remembered = [given.original(layout) for given in settings.given] if settings else []
    inputs = filter(None, (submissions, options.roster, options.earlier, *remembered))
    private = [*assignment.private_paths, options.out, *inputs]
    host: Host
    if options.cluster:
        from autograder.cluster import connect

        host = connect(options.cluster, sandbox=options.sandbox, private=private)
    else:
        host = LocalRunner(sandbox=options.sandbox, private=private)
    with closing(host):
        with suppress(OSError):  # Loading the solution will say what is wrong with it.
            host.warm([assignment.solution_path.read_text("latin-1")])
        yield host
