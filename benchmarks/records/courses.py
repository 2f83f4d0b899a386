"""Makes an assignment of each small lesson in lessons/, so that records are not all about ours."""

import tomllib
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

COURSE = Path(__file__).parents[2]
LABELS = {"prediction": "My intent and prediction", "evidence": "Change and evidence"}
FORM = "\n".join(f"- {label}：【】" for label in LABELS.values())
PARTS = ("prediction", "values", "results")


def course_with(name, scratch):
    """The course that holds this assignment: the shipped one, or one made below `scratch`."""
    path = Path(__file__).with_name("lessons") / f"{name}.toml"
    if not path.exists():
        return COURSE
    lesson = tomllib.loads(path.read_text("utf-8"))
    text = "\n".join(line for line in lesson["text"].splitlines() if "【" not in line)
    cells = [new_markdown_cell(text), new_code_cell(lesson["code"]), new_markdown_cell(FORM)]
    notebook = nbformat.writes(new_notebook(cells=cells))
    rubric = [
        "format = 1",
        *(f'experiment.{field}.labels = ["{label}"]' for field, label in LABELS.items()),
        lesson["rubric"],
        *(
            f'[[check]]\nid = "experiment-{part}"\nkind = "experiment"\npart = "{part}"\npoints = 1'
            for part in PARTS
        ),
    ]
    for file, content in {
        f"assignments/{name}/assignment.toml": "\n".join(rubric),
        f"assignments/{name}/starter.ipynb": notebook,
        f"reference/{name}/solution.ipynb": notebook,
    }.items():
        (scratch / file).parent.mkdir(parents=True, exist_ok=True)
        (scratch / file).write_text(content, "utf-8")
    return scratch
