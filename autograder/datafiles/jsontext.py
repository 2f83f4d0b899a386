"""JSON and JSON lines. A column is the numbers that stand in the same place of like items."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.datafiles.columns import Editor
from autograder.files import decode_text

_Slot = tuple[Any, Any]
"""A list or dict, and an index or key of it."""

_SPACE = re.compile(r"\s*")
_FEW_KEYS = 3


def rewrite(data: bytes, editor: Editor) -> bytes:
    documents = list(_documents(decode_text(data) or ""))
    _edit([(documents, at) for at in range(len(documents))], 0, "", editor)
    # Text is written as ASCII escapes, which read the same in whichever encoding a notebook names.
    text = "".join(json.dumps(document) + "\n" for document in documents)
    return text.encode(json.detect_encoding(data))


def _documents(text: str) -> Iterator[object]:
    decoder, at = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        document, at = decoder.raw_decode(text, space.end())
        yield document


def _edit(
    slots: list[_Slot], index: int, name: str, editor: Editor, headings: Sequence[object] = ()
) -> None:
    """Changes the column that these slots are, and each column inside what they hold."""
    if name in editor.keep:
        return
    values = [holder[key] for holder, key in slots]
    for at, new in editor.cells(index, name, values):
        holder, key = slots[at]
        holder[key] = new
    if lists := [value for value in values if isinstance(value, list)]:
        width = len(lists[0])
        if all(len(row) == width for row in lists) and _are_rows(lists, headings):
            for at in range(width):
                heading = str(headings[at]) if len(headings) == width else name
                _edit([(row, at) for row in lists], at, heading, editor)
        else:
            items = [(row, at) for row in lists for at in range(len(row))]
            _edit(items, index, name, editor, headings)
    if dicts := [value for value in values if isinstance(value, dict)]:
        _edit_dicts(dicts, index, name, editor)


def _are_rows(lists: list[list[Any]], headings: Sequence[object]) -> bool:
    """Whether lists of one length are the rows of a table, rather than a few long series."""
    flat = not any(isinstance(item, list | dict) for item in lists[0])
    return flat and (bool(headings) or len(lists) >= max(2, min(len(lists[0]), 8)))


def _edit_dicts(dicts: list[dict[str, Any]], index: int, name: str, editor: Editor) -> None:
    fields: dict[str, list[_Slot]] = {}
    for record in dicts:
        for key in record:
            fields.setdefault(key, []).append((record, key))
    if _keys_name_rows(dicts, list(fields)):
        editor.names |= dict.fromkeys(fields)
        rows = [slot for key, slots in fields.items() if key not in editor.keep for slot in slots]
        _edit(rows, index, name, editor)
        return
    headings = dicts[0].get("columns")  # This is how pandas names the columns of bare rows.
    for at, (key, slots) in enumerate(fields.items()):
        _edit(slots, at, key, editor, headings if isinstance(headings, list) else ())


def _keys_name_rows(dicts: list[dict[str, Any]], keys: list[str]) -> bool:
    """Whether keys are such as row numbers, dates or people, rather than the names of fields."""
    if _are_numbered(keys):
        return True
    if len(dicts) > 1:
        return False
    values = [value for value in dicts[0].values() if value is not None]
    if all(isinstance(value, dict) for value in values):
        inner = list({key for value in values for key in value})
        return len(inner) <= len(values) and not _are_numbered(inner)
    # A few numbers of mixed types are more likely settings than measurements.
    kinds = set(map(type, values))
    return kinds <= {int, float} and len(values) >= _FEW_KEYS * len(kinds)


def _are_numbered(keys: list[str]) -> bool:
    return all(key[:1].isdigit() for key in keys)
