"""Reading text as people save it, and writing files that are never seen half-written."""

import re
import uuid
from contextlib import suppress
from pathlib import Path

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252")
_WORD = re.compile(rb"([^\t-/:-?]+)(.?)", re.DOTALL)


def encoding_of(data: bytes) -> str | None:
    """The codec that reads the bytes, and would write them again; None when they are not text."""
    import chardet

    return chardet.detect(
        data if b"\0" in data else _telling_words(data),  # UTF-16 cannot be cut up by bytes.
        include_encodings=_ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]


def decode_text(data: bytes) -> str | None:
    """The text in UTF-8, UTF-16, GBK or Windows-1252 bytes, without a BOM; None if it is none."""
    if encoding := encoding_of(data):
        with suppress(UnicodeDecodeError):  # It is damaged, or cut short within a character.
            return data.decode(encoding).removeprefix("\ufeff")
    return None


def _telling_words(data: bytes) -> bytes:
    """Each once: many numbers, or one word repeated, make the detector take GBK for Western."""
    lines = (line for line in data.splitlines(keepends=True) if not line.isascii())
    endings = dict(found for line in lines for found in _WORD.findall(line))
    return b"".join(word + ending for word, ending in endings.items() if not word.isascii())


def write_atomic(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
