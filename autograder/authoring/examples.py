"""`expected.toml`: the verdicts that example submissions must get."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Literal

from pydantic import ConfigDict

from autograder.messages import Message
from autograder.results import Flag, Status, SubmissionResult
from autograder.tables import Table

EXPECTED_FILE = "expected.toml"


class Expected(Table):
    status: Literal["graded", "unreadable"] = "graded"
    checks: dict[str, Status] = {}
    others: Status | Literal["any"] = Status.PASSED
    mistakes: frozenset[str] | None = None
    flags: frozenset[Flag] | None = None
    needs: tuple[str, ...] = ()
    """Optional modules. Without one, any check may go to `review`, but none may newly fail."""

    def surprises(self, result: SubmissionResult) -> Iterator[Message]:
        def surprise(what: str, got: object, want: object, why: str = "") -> Message:
            return Message(
                "verify-example", file=result.file, what=what, got=got, want=want, why=why
            )

        if result.status != self.status:
            yield surprise(
                "status", result.status, self.status, " ".join(n.message for n in result.notes)
            )
            return
        for unknown in sorted(self.checks.keys() - {check.id for check in result.checks}):
            yield surprise(unknown, "-", self.checks[unknown])
        lacking = not all(map(find_spec, self.needs))
        for check in result.checks:
            if lacking and check.status is Status.REVIEW:
                continue
            free = check.manual or not check.max_points
            want = self.checks.get(check.id, "any" if free else self.others)
            if want not in ("any", check.status):
                yield surprise(check.id, check.status, want, check.message)
        named = {check.mistake for check in result.checks if check.mistake}
        if self.mistakes is not None and named != self.mistakes:
            yield surprise("mistakes", sorted(named) or "-", sorted(self.mistakes) or "-")
        flags = set(result.flags) - ({Flag.MISSING_LIBRARY} if lacking else set())
        if self.flags is not None and flags != self.flags:
            yield surprise("flags", result.flags or "-", sorted(self.flags) or "-")


class Expectations(Table):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Expected]

    format: Literal[1]

    @property
    def files(self) -> dict[str, Expected]:
        return self.__pydantic_extra__
