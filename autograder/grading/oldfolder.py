"""Grading into a folder that has results, but neither the settings nor the hand-ins behind them.

Folders of format 1 are like that. Nothing in them may be lost for want of what they never kept.
"""

from collections.abc import Sequence

from autograder.errors import UserError
from autograder.grading.inputs import Inputs
from autograder.grading.options import Options
from autograder.intake import Intake
from autograder.messages import Message
from autograder.results import ClassResults, SubmissionResult
from autograder.store.layout import Layout
from autograder.store.settings import published_results
from autograder.store.snapshot import Entry, Snapshot

_NUMBERING_PLATFORMS = ("Canvas", "Moodle", "Brightspace")


def check_settings(options: Options, intake: Intake, previous: Snapshot | None) -> None:
    """Refuses to drop a roster or a late penalty that the results show, unless told to."""
    layout = Layout(options.out)
    if not (results := published_results(layout)):
        return
    earlier = results.submissions
    late = [result for result in earlier if result.late_penalty_percent]
    dated = any(result.origin.submitted_at for result in late)
    wanted = {
        "roster": options.roster is None and any(map(_is_from_roster, earlier)),
        "late-penalty": options.late_percent_per_day is None and bool(late),
        "deadline": options.deadline is None and dated and options.late_percent_per_day != 0,
    }
    if missing := [name for name in wanted if wanted[name] and name not in options.forget]:
        flags = [f"--{name}" for name in missing]
        raise UserError(Message("store-give-again", path=layout.root, flags=flags, one=missing[0]))
    can_carry = previous and not any(result.origin.source for result in earlier)
    if not can_carry and not _is_same_download(earlier, intake):
        raise UserError(Message("store-class-first", path=layout.root))


def _is_from_roster(result: SubmissionResult) -> bool:
    origin = result.origin
    if origin.platform in _NUMBERING_PLATFORMS:
        return not result.student.startswith(origin.platform_id)
    return not origin.path or bool(result.name and origin.platform in ("", "Blackboard"))


def carried_over(
    previous: Snapshot | None, intake: Intake, inputs: Inputs, header: ClassResults
) -> dict[str, Entry]:
    """By student: results that stay as they are, as their files are not there to be run again."""
    entries = {
        attempt.result.student: attempt.model_copy(update={"others": ()})
        for entry in (previous.entries if previous else ())
        for attempt in (entry, *entry.others)
        if attempt.result.file and not attempt.result.origin.source
    }
    if not previous or _is_same_download([entry.result for entry in entries.values()], intake):
        return {}
    old, new = ([(c.id, c.max_points) for c in h.checks] for h in (previous.header, header))
    listed = {handin.student for handin in intake.handins}
    if old != new or (inputs.roster and entries.keys() - listed):
        raise UserError(Message("store-class-first", path=inputs.out))
    return entries


def _is_same_download(earlier: Sequence[SubmissionResult], intake: Intake) -> bool:
    """Whether most of the earlier hand-ins are here again."""
    paths = {result.origin.path for result in earlier} - {""}
    attempts = [attempt for handin in intake.handins for attempt in (handin, *handin.others)]
    here = {path for a in attempts for path in (a.origin.path, *a.origin.other_attempts)}
    return not paths or 2 * len(paths & here) > len(paths)
