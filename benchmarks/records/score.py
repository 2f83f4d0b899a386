"""Grades experiment records that are known to be honest or false, and counts the verdicts.

    python benchmarks/records/score.py RECORDS.toml...

Each record is typed into the solution of its assignment, a shipped one or one of lessons/, with its
knob changed. The parser has been tuned on the records in tuned/. Only those in unseen/ tell how it
does on new ones: move a file out of there before changing the parser because of it.
"""

import argparse
import json
import re
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from courses import LABELS, PARTS, course_with

import autograder


def notebook_for(record, course):
    path = course / "reference" / record["assignment"] / "solution.ipynb"
    notebook = json.loads(path.read_bytes())
    target = record["change"].partition(" = ")[0]
    name = re.match(r"\w+", target)[0]
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            for field, label in LABELS.items():
                if slot := re.search(rf"{label}\)?：(.*)", source):
                    source = source[: slot.start(1)] + record[field] + source[slot.end() :]
        elif target == name:
            source = re.sub(rf"(?m)^{name} = .*", record["change"], source, count=1)
        elif re.search(rf"(?m)^{name} = ", source):
            source += f"\n{record['change']}"
        cell["source"] = source
    return json.dumps(notebook)


def verdicts(records, out):
    """For each record, its checks that did not pass."""
    found = {}
    for name in dict.fromkeys(record["assignment"] for record in records):
        course = course_with(name, out / "course")
        with tempfile.TemporaryDirectory() as folder:
            for place, record in enumerate(records):
                if record["assignment"] == name:
                    notebook = notebook_for(record, course)
                    Path(folder, f"{place}.ipynb").write_text(notebook, "utf-8")
            assignment = course / "assignments" / name
            graded = autograder.grade(assignment, folder, out / name, language="en")
        for result in graded.submissions:
            checks = {check.id: check for check in result.checks}
            parts = (checks[f"experiment-{part}"] for part in PARTS)
            found[int(result.student)] = [check for check in parts if check.status != "passed"]
    return [found[place] for place in range(len(records))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="+")
    options = parser.parse_args()
    files = (tomllib.loads(path.read_text("utf-8")) for path in options.records)
    records = [record for file in files for record in file["record"]]
    with tempfile.TemporaryDirectory() as scratch:
        doubts = verdicts(records, Path(scratch))
    counts = Counter()
    for record, checks in zip(records, doubts, strict=True):
        kind = "false" if "false" in record else "honest"
        # A prediction cannot be false, so a doubt about it catches no false record.
        checks = [c for c in checks if kind == "honest" or c.id != "experiment-prediction"]
        failed = any(check.status.is_failure for check in checks)
        counts[kind, "failed" if failed else "review" if checks else "passed"] += 1
        if bool(checks) == (kind == "honest"):
            print(f"{kind}, {record['change']}: {record['evidence']!r}")
            for check in checks:
                print(f"    {check.id} {check.status}: {check.message}")
    for kind in ("honest", "false"):
        said = (f"{counts[kind, status]} {status}" for status in ("passed", "review", "failed"))
        print(f"{kind}: {', '.join(said)}")


if __name__ == "__main__":
    main()
