"""One of a student's statements, put right with what the solution has in its place."""

from dataclasses import dataclass

from autograder.checks.finding import Variant
from autograder.flow import Step
from autograder.grading.key import AnswerKey
from autograder.grading.obstacles import Wrap
from autograder.runs import Probe, Repair, Scenario

_PACKED = "from autograder.kernel.inside.repairs import packed"


@dataclass(frozen=True)
class Source:
    """A variable of the solution's, straight after the statement that made it."""

    student_name: str
    name: str
    step: Step

    def probe(self, *, packed: bool = False) -> Probe:
        after = self.step.cell, self.step.line
        return (
            Probe(f"packed({self.name})", _PACKED, after) if packed else Probe(self.name, "", after)
        )


@dataclass(frozen=True)
class Fix:
    """With nothing to put in, it only lets the cell go on after the statement."""

    step: Step
    replaced: tuple[Step, ...] = ()
    """The solution's statements that take its place."""
    code: str = ""
    sources: tuple[Source, ...] = ()
    version: Variant = ()
    keeps_random_state: bool = False
    wraps: tuple[Wrap, ...] = ()
    """Changes to the student's own expressions."""
    supplied: str = ""
    """Code that defines a name which the statement lacked."""
    deleted: bool = False
    """The statement does not run at all."""

    def repair(self, key: AnswerKey, scenario: Scenario) -> Repair:
        probes = tuple(source.probe(packed=True) for source in self.sources)
        run = key.run(scenario, self.version, probes) if probes else None
        values = tuple(
            (source.student_name, seen.value)
            for source, probe in zip(self.sources, probes, strict=True)
            if run and (seen := run.last(probe)) and isinstance(seen.value, str)
        )
        code = "\n".join(filter(None, (self.code, self.supplied)))
        return Repair(self.step.cell, self.step.line, code, values, self.keeps_random_state)
