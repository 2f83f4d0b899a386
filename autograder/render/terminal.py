"""Results on a terminal or in a CI log. Text from a result is never read as markup or a command."""

from rich.console import Console
from rich.text import Text

from autograder.render import advice, lines
from autograder.render.overview import Overview
from autograder.render.wording import SIGNS, headline, say, spans
from autograder.results import CheckResult, ClassResults, Note, Status, SubmissionResult

_COLOURS = {Status.PASSED: "green", Status.PARTIAL: "yellow", Status.MISSING: "yellow"}
_PLAIN_SIGNS = str.maketrans({"✓": "+", "◐": "~", "✗": "x", "○": "o", "…": "...", "→": "->"})
_MISTAKES_SHOWN = 5


def print_class_summary(results: ClassResults, console: Console) -> None:
    """Counts only: a terminal may be a public log."""
    language, overview = results.language, Overview(results)
    print_line(console, results.title or results.assignment, "bold")
    for line in lines.class_totals(overview):
        print_line(console, line)
    for heading, groups in (
        ("page-mistakes", overview.mistakes[:_MISTAKES_SHOWN]),
        ("page-attention", overview.attention),
    ):
        if groups:
            console.print()
            print_line(console, say(language, heading), "bold")
        for group in groups:
            print_line(console, f"{len(group.entries):>4}  {group.title}", hang=6)


def print_submission(result: SubmissionResult, header: ClassResults, console: Console) -> None:
    language = header.language

    def section(key: str) -> None:
        console.print()
        print_line(console, say(language, key), "bold underline")

    def title(check: CheckResult, text: str = "") -> None:
        style = f"bold {_COLOURS.get(check.status, 'red')}" if check.status.is_failure else ""
        print_line(
            console,
            f"{SIGNS[check.status]} {text or lines.heading(check, language)}",
            style,
            hang=2,
        )

    def warn(notes: list[Note]) -> None:
        for note in notes:
            print_line(console, f"! {lines.note(note, language)}", "red", hang=2)

    print_line(console, header.title or header.assignment, "bold")
    if result.file:
        print_line(console, result.file, "dim")
    fixes, (earlier, later) = advice.fixes(result), advice.problems_around(result)
    if result.status == "graded" and (fixes or earlier):
        section("page-fix-first")
    warn(earlier)
    for fix in fixes:
        title(fix.root, lines.fix_heading(fix, language))
        for line in lines.explanation(fix, language):
            print_line(console, line, indent=2)
    warn(later)
    if unfilled := advice.unfilled(result):
        section("page-unfilled")
        for check in unfilled:
            title(check)
            print_line(console, check.message, indent=2)
    told = {check.id for fix in fixes for check in fix.affected}
    for status, key in ((Status.REVIEW, "page-awaiting"), (Status.DEFERRED, "page-at-grading")):
        if waiting := [c for c in result.checks if c.status is status and c.id not in told]:
            section(key)
        for check in waiting:
            title(check)
    remarks = [n for n in result.notes if n.audience == "student" and n.level == "info"]
    # A check may pass with something to say, such as the other name under which it was found.
    remarks += [
        Note(message=f"{check.title}: {check.message}", cell=check.cell)
        for check in result.checks
        if check.status is Status.PASSED and check.message
        if not (check.follows or check.manual or check.kind == "experiment")
    ]
    if remarks:
        section("page-notes")
    for note in remarks:
        print_line(console, f"- {lines.note(note, language)}", hang=2)
    if result.experiment:
        section("page-experiment")
        for row in (result.experiment.knob, *result.experiment.results):
            print_line(console, f"{headline(row.label)}: {row.before} → {row.after}", indent=2)
    console.print()
    if result.score is not None:
        passed = sum(check.status is Status.PASSED for check in result.checks)
        count = say(language, "page-passed-count", passed=passed, count=len(result.checks))
        print_line(console, f"✓ {count}" if passed else count, "green" if passed else "")
    for place, line in enumerate(lines.totals(result, language)):
        print_line(console, line, "" if place else "bold")


def print_line(
    console: Console, text: str, style: str = "", indent: int = 0, hang: int = 0
) -> None:
    if not text:
        return
    if not console.encoding.startswith("utf"):
        text = text.translate(_PLAIN_SIGNS)
        text = text.encode(console.encoding, "replace").decode(console.encoding)
    styled = Text(style=style)
    for piece, is_code in spans(text):
        # Without colour, the backticks are all that marks code.
        shown = f"`{piece}`" if is_code and not console.color_system else piece
        styled.append(shown, "cyan" if is_code else None)
    # CI runners obey `##[...]` anywhere, and `::...` at the start of a line, so wrap lines here.
    styled = Text("## [", style).join(styled.split("##[", allow_blank=True))
    for place, line in enumerate(styled.wrap(console, max(console.width - indent - hang - 2, 10))):
        line.rstrip()
        margin = " " * (indent + (hang if place else 0))
        guard = "> " if line.plain.lstrip().startswith("::") else ""
        console.print(Text(margin + guard) + line, soft_wrap=True)
