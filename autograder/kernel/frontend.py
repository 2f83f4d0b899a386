"""The session that a student calls `autograder.check()` from, with messages from the catalogue."""

from pathlib import Path

from autograder.errors import UserError
from autograder.kernel.kit import Problem, session
from autograder.kernel.kit.session import show_page
from autograder.messages import Language, Message

__all__ = ["current_notebook", "saved_note", "show_page"]


def current_notebook() -> Path | None:
    try:
        return session.current_notebook()
    except Problem as problem:
        raise UserError(Message(problem.key, **problem.arguments)) from None


def saved_note(path: Path, language: Language) -> str:
    key, arguments = session.what_was_checked(path)
    return Message(key, **arguments).text(language)
