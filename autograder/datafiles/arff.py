"""Weka's ARFF: a header that declares the columns, then CSV."""

import re

from autograder.datafiles.columns import Editor

_ATTRIBUTE = re.compile(r"""^\s*@attribute\s+('[^']*'|"[^"]*"|\S+)\s+(\S+)""", re.I | re.M)
_CELL = re.compile(r"""(?:^|,)((?:'[^']*'|"[^"]*"|[^,])*)""")


def rewrite(data: bytes, editor: Editor) -> bytes:
    text = data.decode(errors="surrogateescape")
    header, mark, body = re.split(r"(?im)(^\s*@data\s*\n)", text, maxsplit=1)
    attributes = _ATTRIBUTE.findall(header)
    lines = [_CELL.findall(line) for line in body.splitlines()]
    rows = [row for row in lines if len(row) == len(attributes) and not row[0].startswith("%")]
    for index, (name, kind) in enumerate(attributes):
        if kind.lower() in ("numeric", "real", "integer"):
            for at, new in editor.cells(index, name.strip("'\""), [row[index] for row in rows]):
                rows[at][index] = new
    body = "".join(",".join(row) + "\n" for row in lines)
    return (header + mark + body).encode(errors="surrogateescape")
