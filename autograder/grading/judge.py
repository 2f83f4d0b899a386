"""A check's finding, with the reason behind a value that is missing or only half made."""

import difflib
import re
from dataclasses import replace

from autograder.checks.base import Check
from autograder.checks.differences import files_in, is_plain, name_of
from autograder.checks.finding import Cause, Finding, found
from autograder.checks.movement import as_of, moved
from autograder.checks.value import ValueCheck
from autograder.flow import Step, flow_of
from autograder.grading.failures import Failure
from autograder.grading.observed import Observed
from autograder.grading.returns import without_return
from autograder.grading.running import names_in
from autograder.messages import Message
from autograder.runs import Fault, Probe
from autograder.source import notebook_names
from autograder.values.contents import holds_none


def judge(check: Check, observed: Observed) -> Finding:
    finding, place = _traced(check, observed), observed.found.places.get(check.id)
    if doubts := observed.found.doubts.get(check.id):
        return Finding(Cause.UNKNOWN, doubts, place.cell if place else None, answer=finding.answer)
    if not place:
        return finding
    where = Message("search-found", place=place.words)
    reasons = (where,) if finding.cause is Cause.RIGHT else (where, *finding.reasons)
    return replace(finding, reasons=reasons, lead=(where, *finding.lead))


def _traced(check: Check, observed: Observed) -> Finding:
    finding = check.judge(observed)
    stands_still = finding.cause is Cause.PASTED
    # A half-made value stands still too, and only the answer on public data tells the two apart.
    may_be_half_made = stands_still and not observed.answers(check, observed.public_data)
    if check.on_code and (finding.cause in (Cause.WRONG, Cause.MISSING) or may_be_half_made):
        steps = observed.feeders(check, finding)
        if silent := without_return(check, finding, observed, steps):
            return silent
        # A probe may gather several names, and so give a value although they are all still `None`.
        last = observed.values(check, observed.public)[-1:]
        is_blank = finding.cause is Cause.MISSING or any(holds_none(s.value) for s in last)
        if failure := observed.failures.behind(steps, gaps=is_blank):
            return _failed(finding, failure)
        if finding.cause is Cause.MISSING and finding.rests_on:
            why = _why_missing(check, finding, observed, steps)
            return replace(why, rests_on=finding.rests_on)
    if stands_still and _stood_still_by_chance(check, finding, observed):
        reasons = (Message("value-wrong-on-other-data"),)
        return replace(finding, cause=Cause.UNCONFIRMED, reasons=reasons)
    return finding


def _stood_still_by_chance(check: Check, finding: Finding, observed: Observed) -> bool:
    """A coarse value, such as an accuracy, may be computed and yet come out the same twice."""
    seen = as_of(observed.values(check, observed.public), finding.cell or 0)
    if not seen or not isinstance(check, ValueCheck) or observed.is_typed_in(check, seen):
        return False
    return any(moved(check, observed, seen, data) for data in observed.more_hidden_data)


def _failed(finding: Finding, failure: Failure) -> Finding:
    """The exception comes first. What a half-made value looks like matters only if it earns."""
    reasons = (failure.message, *(finding.reasons if finding.share else ()))
    return replace(
        finding,
        cause=failure.cause,
        reasons=reasons,
        cell=failure.cell,
        line=failure.line,
        slip=failure.slip,
        faulty_name=failure.faulty_name,
        lead=(),
        practice_reasons=(),
    )


def _why_missing(
    check: Check, finding: Finding, observed: Observed, steps: tuple[Step, ...]
) -> Finding:
    probe, section = finding.rests_on[0], observed.section(check)
    names, shown = notebook_names(probe.expression, probe.setup), name_of(*probe[:2])
    everywhere = observed.public.observations.get(probe.key, ())
    seen = [each for each in everywhere if not section or each.cell in section]
    makers = [step for step in steps if step.makes & names_in([observed.found.translated(probe)])]
    written = [step for step in makers[-1:] if observed.is_own(step)]
    fault = seen[-1].fault if seen else None
    if fault and not fault.frames and _is_a_namesake(fault, names, observed):
        return found(Cause.MISSING, Message("search-not-a-function", name=min(names)))
    if fault and ((written and fault.frames) or not _fails_as_starter(probe, fault.text, observed)):
        if makers and (failure := observed.failures.of_probe(fault, makers[-1])):
            return _failed(finding, failure)
        if fault.name == "KeyError" and "(" not in probe.expression:
            reason = Message("value-no-key", name=", ".join(sorted(names)), key=fault.text[:100])
            # The student's own dict with a misspelt key is a slip, which a repair can find.
            cause = Cause.WRONG if any(map(observed.is_own, steps)) else Cause.MISSING
            return found(cause, reason, cell=seen[-1].cell)
        if fault.name in ("ValueError", "IndexError") and not is_plain(probe):
            # Its text would be about shapes in our expression, which the student has never seen.
            return found(Cause.WRONG, Message("value-unusable", probe=shown), cell=seen[-1].cell)
        error = f"{fault.name}: {fault.text[:300]}"
        reason = Message("value-probe-raised", probe=shown, error=error)
        return found(Cause.RAISED, reason, cell=seen[-1].cell)
    if seen and written:
        return found(Cause.WRONG, Message("value-no-result", probe=shown), cell=written[0].cell)
    undefined = sorted(names - set(observed.public.names))
    # Where an answer is looked for under any name, taking the right name cannot help.
    needs_the_name = not isinstance(check, ValueCheck) or check.exact_name
    for name in undefined or sorted(names):
        if hint := (needs_the_name and _near_name(name, observed)) or _in_text(name, observed):
            return hint
    if seen:
        return found(Cause.UNWRITTEN, Message("value-blank", probe=shown), cell=seen[-1].cell)
    if undefined:
        reason = Message("value-undefined" if needs_the_name else "search-none", name=undefined[0])
        return found(Cause.MISSING, reason)
    if section:
        return found(Cause.MISSING, Message("value-not-in-section", probe=shown), cell=min(section))
    if not names and (files := files_in(probe.expression)):
        return found(Cause.MISSING, Message("value-no-file", file=files[0]))
    return found(Cause.MISSING, Message("value-absent", probe=shown))


def _is_a_namesake(fault: Fault, names: frozenset[str], observed: Observed) -> bool:
    """Without a starter, a student may well keep a number under the name of our function."""
    is_ours = len(names) == 1 and not names & flow_of(observed.lesson.starter).names
    return is_ours and fault.text.endswith("object is not callable")


def _fails_as_starter(probe: Probe, error: str, observed: Observed) -> bool:
    given = observed.starter_run.observations.get(probe.key, ())
    return any(seen.fault and seen.fault.text == error for seen in given)


def _near_name(name: str, observed: Observed) -> Finding | None:
    given = flow_of(observed.lesson.starter).steps
    taken = observed.lesson.names.union(*(step.reads | step.makes for step in given))
    spelled = {n.casefold().replace("_", ""): n for n in observed.public.names if n not in taken}
    close = difflib.get_close_matches(name.casefold().replace("_", ""), spelled, n=2, cutoff=0.8)
    if len(close) == 1:
        other = spelled[close[0]]
        cell = next((step.cell for step in observed.flow.steps if other in step.makes), None)
        reason = Message("slip-near-name", name=name, found=other)
        return Finding(Cause.MISSING, (reason,), cell, slip="near-name")
    return None


def _in_text(name: str, observed: Observed) -> Finding | None:
    """The answer in a cell that does not run."""
    definition = re.compile(rf"^[ \t]*(?:def +{name} *\(|{name} *=(?!=)).*", re.MULTILINE)
    prompts = "\n".join(cell.source for cell in observed.lesson.starter.prose)
    for text in observed.notebook.prose:
        if any(line not in prompts for line in definition.findall(text.source)):
            reason = Message("slip-in-markdown", name=name, cell=text.number)
            return Finding(Cause.MISSING, (reason,), text.number, slip="in-markdown")
    return None
