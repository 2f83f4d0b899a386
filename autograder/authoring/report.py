"""What testing a rubric found."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from autograder.authoring.measure import Slip
from autograder.grading.slips.plain import EMPTIED
from autograder.messages import Language, Message

Progress = Callable[[Message, int, int], None]
"""Is told the stage, and how many of how many parts are done."""


@dataclass(frozen=True)
class Report:
    findings: list[Message]
    """Faults that would give a wrong grade or let a secret out."""
    slips: list[Slip]
    unfair: dict[str, list[str]]
    """For each kind of harmless change, the checks that it loses."""
    remarks: list[Message]

    @property
    def problems(self) -> list[Message]:
        """The findings, and each function that need not work at all."""
        emptied = (slip for slip in self.slips if (slip.kind, slip.fate) == (EMPTIED, "survives"))
        return [*self.findings, *(Message("verify-emptied", cell=slip.cell) for slip in emptied)]

    def text(self, language: Language) -> str:
        lines = [Message("verify-summary", count=len(self.problems)).text(language)]
        lines += [f"  - {problem.text(language)}" for problem in self.problems]
        for line in self._measures():
            lines.append(f"      {line}" if isinstance(line, str) else f"  {line.text(language)}")
        return "\n".join(lines)

    def _measures(self) -> Iterator[Message | str]:
        fates = Counter(slip.fate for slip in self.slips)
        counts = {
            "caught": fates["caught"],
            "review": fates["review"],
            "survive": fates["survives"],
        }
        if total := sum(counts.values()):
            yield Message("verify-slips", total=total, **counts)
        elif self.slips:
            yield Message("verify-no-slips")
        for slip in self.slips:
            if slip.fate == "survives" and slip.kind != EMPTIED:
                yield Message("verify-survivor", cell=slip.cell)
                yield from slip.diff
        for kind, checks in self.unfair.items():
            yield Message("verify-unfair", kind=kind, checks=checks)
        keys = {finding.key for finding in self.findings}
        sound = {
            "verify-fair": not self.unfair,
            "verify-winnable": not keys & {"verify-unwinnable", "verify-solution"},
            "verify-no-secrets": not keys & {"verify-secret", "verify-marked"},
        }
        yield from (Message(key) for key, holds in sound.items() if holds)
        yield from self.remarks
