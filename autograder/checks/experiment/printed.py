"""The numbers that a notebook printed. A record may quote one that the rubric does not list."""

import re

from autograder.runs import RunResult

NUMBER = re.compile(r"(?<![\w.])\d{1,15}(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?", re.ASCII)
_FIGURE = re.compile(rf"{NUMBER.pattern}|\b(?:True|False)\b", re.ASCII)
_TRUTHS = {"True": "1", "False": "0"}
_MAX_NUMBERS = 400


def output_of(run: RunResult) -> str:
    outputs = (output for cell in run.cells for output in cell.outputs)
    return "\n".join(o.data[:2000] for o in outputs if o.kind in ("stdout", "text"))[-50_000:]


def printed_decimals(run: RunResult) -> list[float]:
    """Whole numbers are left out: a printed table holds most of the small ones."""
    printed = dict.fromkeys(NUMBER.findall(output_of(run)))
    return [float(number) for number in printed if not number.isdigit()][-_MAX_NUMBERS:]


def printed_moves(before: RunResult, after: RunResult) -> list[tuple[float, float]]:
    """From the last line of each wording that both runs printed."""
    old, new = (
        {" ".join(_FIGURE.sub("#", line).split()): line for line in output_of(run).splitlines()}
        for run in (before, after)
    )
    pairs = (
        (float(_TRUTHS.get(a, a)), float(_TRUTHS.get(b, b)))
        for wording in old
        if wording in new
        for a, b in zip(_FIGURE.findall(old[wording]), _FIGURE.findall(new[wording]), strict=False)
    )
    return [(a, b) for a, b in pairs if a != b][-_MAX_NUMBERS:]
