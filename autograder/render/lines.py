"""Results as lines of plain text, shared by the terminal and the CI formats."""

from autograder.messages import Language, Message
from autograder.render.advice import Fix, hint, lost_points
from autograder.render.overview import Overview
from autograder.render.wording import number, say
from autograder.results import CheckResult, Note, SubmissionResult


def heading(check: CheckResult, language: Language) -> str:
    return _heading(check.title, [check], language)


def fix_heading(fix: Fix, language: Language) -> str:
    """With the points of all the checks that depend on it."""
    return _heading(fix.title(language), fix.affected, language)


def place(check: CheckResult, language: Language) -> str:
    if check.cell and check.line:
        return say(language, "page-cell-line", number=str(check.cell), line=str(check.line))
    return _cell(check.cell, language) if check.cell else ""


def note(note: Note, language: Language) -> str:
    return f"{note.message} ({_cell(note.cell, language)})" if note.cell else note.message


def reasons(check: CheckResult, language: Language) -> list[str]:
    found = [check.message]
    if hint(check):
        found.append(say(language, "page-hint-line", hint=check.hint))
    if check.mark and check.mark.comment:
        found.append(say(language, "page-comment-line", comment=check.mark.comment))
    return [line for line in found if line]


def explanation(fix: Fix, language: Language) -> list[str]:
    return reasons(fix.root, language) + [
        Message(key, checks=[check.title for check in checks]).text(language)
        for key, checks in (
            ("page-also-lost-line", fix.also_affected),
            ("page-not-charged-line", fix.not_charged),
        )
        if checks
    ]


def totals(result: SubmissionResult, language: Language) -> list[str]:
    if result.score is None:
        return [say(language, f"page-state-{result.status}{part}") for part in ("", "-help")]
    found = [
        say(
            language,
            "page-total-line",
            score=number(result.score),
            max=number(result.max_score),
            pending=number(result.pending),
            lost=number(lost_points(result)),
        )
    ]
    found += adjustments(result, language)
    if result.provisional:
        found.append(say(language, "page-provisional"))
    return found


def adjustments(result: SubmissionResult, language: Language) -> list[str]:
    """All that stands between the points earned and the grade."""
    if result.excused:
        return [say(language, "page-excused-help")]
    found = []
    if result.late_penalty_percent:
        found.append(
            say(language, "page-late-penalty", percent=number(result.late_penalty_percent))
        )
    if result.bonus:
        found.append(say(language, "page-bonus", points=number(result.bonus)))
    if found:
        found.append(say(language, "page-final", final=number(result.final_score or 0)))
    return found


def class_totals(overview: Overview) -> list[str]:
    results = overview.results
    language, graded = results.language, len(overview.graded)
    found = [say(language, "page-graded-line", graded=graded, count=len(results.submissions))]
    # The mean of one or two is as good as their grades.
    if graded > 2:
        found.append(
            say(
                language,
                "page-scores-line",
                mean=number(round(overview.mean, 1)),
                median=number(overview.median),
                max=number(overview.max_score),
            )
        )
    counts = {
        "page-to-mark": overview.to_mark,
        "page-unmatched-line": len(results.unmatched),
        "page-similar-line": len(results.similar),
    }
    found += [say(language, key, count=count) for key, count in counts.items() if count]
    if overview.untested:
        found.append(overview.untested)
    if not results.sandboxed:
        found.append(say(language, "page-unsandboxed"))
    return found


def _heading(title: str, checks: list[CheckResult], language: Language) -> str:
    earned, most = sum(c.points for c in checks), sum(c.max_points for c in checks)
    return f"{title} ({number(earned)}/{number(most)})   {place(checks[0], language)}".rstrip()


def _cell(cell: int, language: Language) -> str:
    return say(language, "page-cell", number=str(cell))
