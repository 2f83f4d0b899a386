"""Grades notebooks that have one slip each, and prints the first card of each report.

    python benchmarks/cards/first.py [--lang zh]

It counts the cards that lead to the edited cell. Whether a card is enough to fix the slip is for
a reader to judge.
"""

import argparse
import json
import tempfile
import tomllib
from pathlib import Path

import autograder
from autograder.render import advice, lines

HERE = Path(__file__).parent
COURSE = HERE.parents[1]


def with_slip(slip):
    """The notebook, and the number of the cell that was edited."""
    path = COURSE / "reference" / slip["assignment"] / "solution.ipynb"
    notebook = json.loads(path.read_bytes())
    for number, cell in enumerate(notebook["cells"], 1):
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and slip["right"] in source:
            cell["source"] = source.replace(slip["right"], slip["wrong"], 1)
            return json.dumps(notebook), number
    raise ValueError(f"The solution no longer has {slip['right']!r}.")


def graded(name, slips, out, language):
    with tempfile.TemporaryDirectory() as folder:
        for place, slip in enumerate(slips):
            Path(folder, f"{place:02}.ipynb").write_text(with_slip(slip)[0], "utf-8")
        assignment = COURSE / "assignments" / name
        return autograder.grade(assignment, folder, out / name, language=language, jobs=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", default="en")
    options = parser.parse_args()
    slips = tomllib.loads((HERE / "slips.toml").read_text("utf-8"))["slip"]
    right_cell = single = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in dict.fromkeys(slip["assignment"] for slip in slips):
            own = [slip for slip in slips if slip["assignment"] == name]
            results = graded(name, own, Path(scratch), options.lang)
            for slip, result in zip(own, results.submissions, strict=True):
                # The solution has no experiment, which is a card of its own.
                fixes = [fix for fix in advice.fixes(result) if fix.root.kind != "experiment"]
                cell = with_slip(slip)[1]
                right_cell += bool(fixes) and fixes[0].root.cell == cell
                single += len(fixes) == 1
                print(f"\n{name}, cell {cell}: {slip['wrong']!r}; cards: {len(fixes)}")
                for fix in fixes[:1]:
                    card = (
                        lines.fix_heading(fix, options.lang),
                        *lines.reasons(fix.root, options.lang),
                    )
                    print(*(f"    {line}" for line in card), sep="\n")
    print(f"\nOf {len(slips)}: {right_cell} lead to the edited cell, and {single} have one card.")


if __name__ == "__main__":
    main()
