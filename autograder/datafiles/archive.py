"""Zip and tar archives, whose members are rewritten like any other file."""

import io
import tarfile
import zipfile

from autograder.datafiles.columns import Editor
from autograder.datafiles.formats import rewriter_for


def rewrite(data: bytes, editor: Editor) -> bytes | None:
    return (_zip if data.startswith(b"PK\x03\x04") else _tar)(data, editor)


def _member(name: str, content: bytes, editor: Editor) -> bytes:
    rewrite = rewriter_for(name)
    return (rewrite and rewrite(content, editor)) or content


def _zip(data: bytes, editor: Editor) -> bytes | None:
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(written, "w") as target:
        if not any(map(rewriter_for, source.namelist())):
            return None
        for info in source.infolist():
            content = _member(info.filename, source.read(info), editor)
            target.writestr(info, content, compresslevel=1)
    return written.getvalue()


def _tar(data: bytes, editor: Editor) -> bytes:
    written = io.BytesIO()
    with (
        tarfile.open(fileobj=io.BytesIO(data)) as source,
        tarfile.open(fileobj=written, mode="w") as target,
    ):
        for info in source.getmembers():
            if info.isfile() and (member := source.extractfile(info)):
                content = _member(info.name, member.read(), editor)
                info.size = len(content)
                target.addfile(info, io.BytesIO(content))
            else:
                target.addfile(info)
    return written.getvalue()
