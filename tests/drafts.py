"""Teachers' notebooks, written as lists of cells."""

import json

from lessons import notebook_bytes


def teachers_notebook(*cells):
    """A cell may start with `raw:`, or be a pair of its text and its nbgrader metadata."""
    document = json.loads(notebook_bytes(*(c if isinstance(c, str) else c[0] for c in cells)))
    for made, cell in zip(document["cells"], cells, strict=True):
        if made["source"].startswith("raw:"):
            made.update(cell_type="raw", source=made["source"][4:])
        made["metadata"] = {} if isinstance(cell, str) else {"nbgrader": cell[1]}
    return document


def edited(cells, *edits):
    for old, new in edits:
        assert any(old in cell for cell in cells)
        cells = [cell.replace(old, new) for cell in cells]
    return cells


def lost(lesson, cells):
    return {name for name, check in lesson.checks(*cells).items() if check.status.is_failure}
