"""The draft as files: a rubric that a person will edit, and two notebooks."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from autograder.kernel.reader import write_notebook
from autograder.messages import Language, Message
from autograder.notebook import Notebook

_EXPLAINED = {
    *("setup", "section", "constant", "labels", "knob", "variables", "enabled", "before", "hidden"),
    *("in_notebook", "any_numbering", "any_sign", "any_order", "in_order", "after"),
}


def rubric_text(rubric: dict[str, Any], language: Language) -> str:
    """Written here because no TOML library puts a comment at the first use of each key."""
    explained: set[str] = set()

    def comment(message: Message) -> list[str]:
        return [f"# {line}" for line in textwrap.wrap(message.text(language), 98)]

    def explain(key: str) -> list[str]:
        fresh = key in _EXPLAINED - explained
        explained.add(key)
        return comment(Message(f"draft-about-{key.replace('_', '-')}")) if fresh else []

    def entries(table: dict[str, Any]) -> Iterator[str]:
        for key, value in table.items():
            if value not in ("", []) and (value is not False or key == "enabled"):
                yield from (*explain(key), f"{key} = {_value(value)}")

    tables = ("hidden", "experiment", "check", "knob")
    lines = comment(Message("draft-about"))
    lines += entries({key: value for key, value in rubric.items() if key not in tables})
    for key in tables[:2]:
        if own := list(entries(rubric[key])):
            lines += ["", f"[{key}]", *own]
    for key in tables[2:]:
        for table in rubric[key]:
            lines += ["", *explain(key), f"[[{key}]]", *entries(table)]
    return "\n".join(lines) + "\n"


def _value(value: object) -> str:
    match value:
        case float():
            return f"{value:.10g}"
        case dict():
            return "{ " + ", ".join(f"{key} = {_value(item)}" for key, item in value.items()) + " }"
        case list():
            return f"[{', '.join(map(_value, value))}]"
        case str() if "\n" in value:
            return '"""\n' + "\n".join(_value(line)[1:-1] for line in value.split("\n")) + '"""'
    return re.sub("\x7f", r"\\u007f", json.dumps(value, ensure_ascii=False))


def notebook_text(notebook: Notebook, originals: dict[int, Any]) -> str:
    """With its pictures, but no other grader's metadata: that may hold hidden tests."""
    document = json.loads(write_notebook(notebook))
    for cell, written in zip(notebook.cells, document["cells"], strict=True):
        pictures = originals.get(cell.number, {}).get("attachments") or {}
        if used := {name: data for name, data in pictures.items() if name in cell.source}:
            written["attachments"] = used
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
