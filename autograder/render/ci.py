"""JUnit XML, and GitHub's job summary and annotations.

A self-check is told in full. A class is only counted, since many people can read a job's log.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from autograder.messages import Language
from autograder.render import advice, lines
from autograder.render.overview import Overview
from autograder.render.wording import SIGNS, clip, number, printable, say, spans
from autograder.results import ClassResults, Status, SubmissionResult

# GitHub shows ten annotations of each level from a step, and drops a summary of over 1 MiB.
_ANNOTATIONS = 10
_SUMMARY_BYTES = 1_000_000
_LINE_CHARS = 2_000

_Case = tuple[str, str | None, list[str]]
"""A name, the JUnit element for its outcome (None if it passed), and lines of explanation."""


def junit_xml(results: ClassResults) -> bytes:
    own = _self_check(results)
    cases = list(_own_cases(own, results.language) if own else _class_cases(Overview(results)))
    outcomes = [outcome for _, outcome, _ in cases]
    counts = {
        "tests": str(len(cases)),
        "failures": str(outcomes.count("failure")),
        "errors": str(outcomes.count("error")),
        "skipped": str(outcomes.count("skipped")),
    }
    root = Element("testsuites", counts)
    assignment = printable(results.assignment)
    suite = SubElement(root, "testsuite", counts, name=assignment)
    for name, outcome, explanation in cases:
        case = SubElement(suite, "testcase", classname=assignment, name=printable(name))
        if own and own.file:
            case.set("file", printable(own.file))
        # GitLab reads an element's text, and other viewers its `message`.
        detail = SubElement(case, outcome or "system-out")
        detail.text = printable("\n".join(explanation))
        if outcome:
            detail.set("message", printable(explanation[0]))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def github_summary(results: ClassResults) -> str:
    own = _self_check(results)
    blocks = _own_summary(own, results.language) if own else _class_summary(Overview(results))
    text = "\n\n".join([f"## {_markdown(results.title or results.assignment)}", *blocks]) + "\n"
    # Cut at the end of a line, so that no code span is left open.
    return text.encode()[:_SUMMARY_BYTES].rpartition(b"\n")[0].decode() + "\n"


def github_annotations(results: ClassResults) -> list[str]:
    language, own = results.language, _self_check(results)
    title = results.title or results.assignment
    if own is None:
        overview = Overview(results)
        counts = [f"{group.title}: {len(group.entries)}" for group in overview.attention]
        found = [_command("notice", title, lines.class_totals(overview))]
        if counts:
            found.append(_command("warning", say(language, "page-attention"), counts))
        return found
    errors = [
        (lines.fix_heading(fix, language), lines.explanation(fix, language))
        for fix in advice.fixes(own)
        if fix.root.status.is_failure
    ]
    errors += [
        (lines.heading(check, language), lines.reasons(check, language))
        for check in advice.unfilled(own)
    ]
    warnings = [(title, [lines.note(note, language)]) for note in advice.problems(own)]
    return [
        _command(level, heading, text or [heading], own.file)
        for level, items in (
            ("error", errors),
            ("warning", warnings),
            ("error" if own.score is None else "notice", [(title, lines.totals(own, language))]),
        )
        for heading, text in items[:_ANNOTATIONS]
    ]


def _self_check(results: ClassResults) -> SubmissionResult | None:
    submissions = results.submissions
    return submissions[0] if len(submissions) == 1 and submissions[0].provisional else None


def _own_cases(result: SubmissionResult, language: Language) -> Iterator[_Case]:
    if result.score is None:
        notes = [lines.note(note, language) for note in advice.problems(result)]
        yield "notebook", "error", lines.totals(result, language) + notes
    outcomes = {
        Status.PASSED: None,
        Status.ERROR: "error",
        Status.REVIEW: "skipped",
        Status.DEFERRED: "skipped",
    }
    for check in result.checks:
        state = say(language, f"page-status-{check.status}")
        text = [f"{state}: {lines.heading(check, language)}", *lines.reasons(check, language)]
        yield f"{check.id}: {check.title}", outcomes.get(check.status, "failure"), text


def _class_cases(overview: Overview) -> Iterator[_Case]:
    # Low marks are no failure of the teacher's job; a fault of the grader is.
    language, faults = overview.results.language, overview.statuses["grader_error"]
    text = [f"{group.title}: {len(group.entries)}" for group in overview.attention]
    yield "grading", "error" if faults else None, lines.class_totals(overview) + text
    for tally in overview.tallies:
        counts = [f"{say(language, f'page-status-{s}')}: {n}" for s, n in tally.counts.items()]
        yield (
            f"{tally.id}: {tally.title}",
            None if tally.passed + tally.failed else "skipped",
            counts,
        )


def _own_summary(result: SubmissionResult, language: Language) -> Iterator[str]:
    yield from map(_markdown, lines.totals(result, language))
    fixes, (earlier, later) = advice.fixes(result), advice.problems_around(result)
    if fixes or earlier:
        yield f"### {say(language, 'page-fix-first')}"
    yield from (_markdown(lines.note(note, language)) for note in earlier)
    for fix in fixes:
        yield f"#### {SIGNS[fix.root.status]} {_markdown(lines.fix_heading(fix, language))}"
        yield from map(_markdown, lines.explanation(fix, language))
    yield from (_markdown(lines.note(note, language)) for note in later)
    if result.checks:
        yield f"### {say(language, 'page-checks')}"
        yield _table(
            [
                say(language, f"page-column-{key}")
                for key in ("check", "result", "points", "reason")
            ],
            [
                [
                    check.title,
                    f"{SIGNS[check.status]} {say(language, f'page-status-{check.status}')}",
                    f"{number(check.points)}/{number(check.max_points)}",
                    check.message,
                ]
                for check in result.checks
            ],
        )


def _class_summary(overview: Overview) -> Iterator[str]:
    language = overview.results.language
    yield from map(_markdown, lines.class_totals(overview))
    if overview.tallies:
        keys = ("page-column-check", "page-status-passed", "page-lost-points", "page-status-review")
        yield _table(
            [say(language, key) for key in keys],
            [[t.title, str(t.passed), str(t.failed), str(t.waiting)] for t in overview.tallies],
        )
    for key, groups in ("page-mistakes", overview.mistakes), ("page-attention", overview.attention):
        if groups:
            yield _table(
                [say(language, key), say(language, "page-students")],
                [[group.title, str(len(group.entries))] for group in groups],
            )


def _table(header: list[str], rows: list[list[str]]) -> str:
    body = [[_markdown(cell, in_table=True) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])


def _markdown(text: str, in_table: bool = False) -> str:
    """One line that shows as the text does: all its punctuation is escaped, or is in code."""
    pieces = []
    for piece, is_code in spans(" ".join(clip(text, _LINE_CHARS).split())):
        if not is_code:
            pieces.append(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", piece))
        else:
            # Two spans with nothing between them would fuse their backticks.
            gap = " " if len(pieces) > 1 and not pieces[-1] else ""
            code = re.sub(r"\\*\|", r"\\|", piece) if in_table else piece
            pieces.append(f"{gap}`{code}`")
    return "".join(pieces).strip()


def _command(level: str, title: str, text: list[str], file: str | None = None) -> str:
    def escaped(value: str, special: str) -> str:
        return re.sub(special, lambda found: f"%{ord(found[0]):02X}", printable(value))

    properties = {"file": file, "title": clip(title, 200)}
    listed = ",".join(f"{k}=" + escaped(v, "[%\n,:]") for k, v in properties.items() if v)
    message = escaped("\n".join(clip(line, _LINE_CHARS) for line in text), "[%\n]")
    return f"::{level} {listed}::{message}"
