"""Notebook files as students really hand them in, and as we hand them out."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.kernel.kit import is_check_cell
from autograder.messages import Message
from autograder.notebook import Cell, Notebook

MAX_NOTEBOOK_MB = 100
MAX_CELLS = 10_000
_SAVED_TEXT_CHARS = 2000
_SIGNATURES = {
    b"%PDF": "notebook-pdf",
    b"PK\x03\x04": "notebook-archive",
    b"Rar!": "notebook-archive",
    b"7z\xbc\xaf": "notebook-archive",
    b"\x1f\x8b": "notebook-archive",
    b"\xd0\xcf\x11\xe0": "notebook-word",
    b"\x89PNG": "notebook-image",
    b"\xff\xd8\xff": "notebook-image",
    b"L\x00\x00\x00\x01\x14": "notebook-shortcut",
    b"version https://git-lfs": "notebook-lfs",
}
_RUN_METADATA = ("execution", "ExecuteTime", "executionInfo", "outputId", "colab")
_SURROGATE = re.compile("[\ud800-\udfff]")
_PYTHON_LINE = re.compile(r"^(import \w|from [\w.]+ import |def \w+\(|print\(|# In\[|# %%)", re.M)


def read_notebook(data: bytes) -> Notebook:
    """Nothing but the cells has to be in order: metadata, ids and outputs may be broken or gone.

    nbformat's own reader needs all of them, so it is left to convert the older formats.
    """
    document = _document(data)
    language = _field(_field(document, "metadata", dict), "language_info", dict)
    return Notebook(
        tuple(_cell(number, cell) for number, cell in enumerate(document["cells"], 1)),
        _text(_field(language, "version", str)[:20]),
    )


def write_notebook(notebook: Notebook) -> str:
    from nbformat import v4

    cells = [
        getattr(v4, f"new_{cell.kind}_cell")(cell.source, id=f"cell-{number}")
        for number, cell in enumerate(notebook.cells, 1)
    ]
    language = {"name": "python"}
    if notebook.python_version:
        language["version"] = notebook.python_version
    kernelspec = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernelspec, "language_info": language}
    return f"{v4.writes(v4.new_notebook(cells=cells, metadata=metadata))}\n"


def without_outputs(data: bytes) -> str:
    """The same notebook with no trace of having been run. Attachments and tags stay."""
    document = _document(data)
    _field(document, "metadata", dict).pop("widgets", None)
    for cell in document["cells"]:
        for key in _RUN_METADATA:
            _field(cell, "metadata", dict).pop(key, None)
        if _field(cell, "cell_type", str) == "code":
            cell.update(outputs=[], execution_count=None)
    return _SURROGATE.sub("\ufffd", json.dumps(document, ensure_ascii=False, indent=1)) + "\n"


def _document(data: bytes) -> dict[str, Any]:
    """The notebook's JSON in format 4, with a list of cells."""
    document = _parsed(data)
    cells, sheets = document.get("cells"), document.get("worksheets")
    is_old = cells is None and isinstance(sheets, list)
    if is_old:
        cells = [cell for sheet in sheets or () for cell in _field(sheet, "cells", list)]
    if not isinstance(cells, list):
        raise UserError(Message("notebook-other-json"))
    if len(cells) > MAX_CELLS:
        raise UserError(Message("notebook-too-many-cells", limit=MAX_CELLS))
    return _converted(cells, 2 if document.get("nbformat") == 2 else 3) if is_old else document


def _converted(cells: list[object], version: int) -> dict[str, Any]:
    import nbformat  # It takes a quarter of a second, which few commands should pay.

    mended = [_mended(cell) for cell in cells]
    old = {"nbformat": version, "metadata": {}, "worksheets": [{"cells": mended, "metadata": {}}]}
    try:
        document: dict[str, Any] = nbformat.convert(nbformat.reader.reads(json.dumps(old)), 4)
    except (nbformat.ValidationError, LookupError, RecursionError, TypeError, ValueError):
        if not any(cell.get("outputs") for cell in mended):
            raise UserError(Message("notebook-other-json")) from None
        return _converted([cell | {"outputs": None} for cell in mended], version)
    for number, cell in enumerate(document["cells"], 1):
        cell["id"] = f"cell-{number}"  # The library's own are random.
    return document


def _mended(cell: object) -> dict[str, Any]:
    """An old cell, with what the converter cannot do without."""
    mended = dict(cell) if isinstance(cell, dict) else {}
    mended["cell_type"] = kind = _field(cell, "cell_type", str) or "raw"
    mended["metadata"] = _field(cell, "metadata", dict)
    if kind == "code":
        mended["outputs"] = _field(cell, "outputs", list)
    elif kind == "heading":
        mended["level"] = min(max(_field(cell, "level", int), 1), 6)
    return mended


def _parsed(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_NOTEBOOK_MB * 2**20:
        raise UserError(Message("notebook-too-large", limit=MAX_NOTEBOOK_MB))
    if not data.strip(b"\0 \t\r\n\xef\xbb\xbf\xff\xfe"):
        raise UserError(Message("notebook-empty"))
    for signature, key in _SIGNATURES.items():
        if data.startswith(signature):
            raise UserError(Message("notebook-word" if b"word/" in data[:8192] else key))
    if (text := decode_text(data)) is None:
        # A download that was cut short may end within a character.
        raise UserError(Message("notebook-truncated" if data[:1] == b"{" else "notebook-binary"))
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise UserError(_diagnosis(text.lstrip(), getattr(error, "lineno", 1))) from None
    if not isinstance(document, dict):
        raise UserError(Message("notebook-other-json"))
    return document


def _diagnosis(text: str, line: int) -> Message:
    if text.startswith("<<<<<<< ") or "\n<<<<<<< " in text:
        return Message("notebook-conflict")
    if text.startswith(("<", "From: <Saved by", "MIME-Version:")):
        return Message("notebook-web-page")
    if text.startswith("{\\rtf"):
        return Message("notebook-word")
    if text.startswith("{"):
        if text.rstrip().endswith("}") and line <= text.rstrip().count("\n"):
            return Message("notebook-damaged", line=str(line))
        return Message("notebook-truncated")
    return Message("notebook-script" if _PYTHON_LINE.search(text[:100_000]) else "notebook-text")


def _field(holder: object, name: str, kind: type) -> Any:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()


def _joined(source: object) -> str:
    if isinstance(source, list):
        return "".join(line for line in source if isinstance(line, str))
    return source if isinstance(source, str) else ""


def _text(source: object) -> str:
    text = _joined(source).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return _SURROGATE.sub("\ufffd", text)


def _cell(number: int, cell: object) -> Cell:
    if not isinstance(cell, dict):
        return Cell(number, "raw", "")
    if is_check_cell(source := _text(cell.get("source"))):
        return Cell(number, "code", "")  # It is ours, and so no part of the student's work.
    declared = _field(cell, "cell_type", str).lower()
    kind: Literal["code", "markdown", "raw"] = "markdown"
    if declared == "code" or (not declared and "outputs" in cell):
        kind = "code"
    elif declared == "raw":
        kind = "raw"
    outputs = _field(cell, "outputs", list)
    return Cell(
        number,
        kind,
        source,
        _saved_text(outputs),
        _saved_ending(cell, outputs) if kind == "code" else "not run",
        tuple(_pictures(_field(cell, "attachments", dict))),
    )


def _saved_ending(cell: object, outputs: list[object]) -> Literal["not run", "ok", "raised"]:
    # Colab may save no execution count, but says how the cell ended.
    status = _field(_field(_field(cell, "metadata", dict), "executionInfo", dict), "status", str)
    if status == "error" or any(_field(out, "output_type", str) == "error" for out in outputs):
        return "raised"
    return "ok" if outputs or status == "ok" or _field(cell, "execution_count", int) else "not run"


def _pictures(attachments: dict[str, object]) -> Iterator[tuple[str, str]]:
    for name in attachments:
        for media, content in _field(attachments, name, dict).items():
            if media.startswith("image/") and (encoded := "".join(_joined(content).split())):
                yield _text(name), _text(f"data:{media};base64,{encoded}")
                break


def _saved_text(outputs: list[object]) -> str:
    saved = ""
    for output in outputs:
        if isinstance(output, dict) and len(saved) < _SAVED_TEXT_CHARS:
            text = _joined(output.get("text") or _field(output, "data", dict).get("text/plain"))
            saved += text[:_SAVED_TEXT_CHARS] + ("\n" if text and text[-1] != "\n" else "")
    return _text(saved[:_SAVED_TEXT_CHARS])
