"""Reading text as people save it, and writing files that are never seen half-written."""

import re
import uuid
from contextlib import suppress
from pathlib import Path

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_LONG_ASCII = re.compile(rb"([\t-~]{6})[\t-~]+([\t-~]{6})")


def encoding_of(data: bytes) -> str | None:
    """The codec that reads the bytes, and would write them again; None when they are not text."""
    import chardet

    # The detector weighs only the first pages, where numbers would outvote a Chinese header.
    sample = _LONG_ASCII.sub(rb"\1\2", data)
    return chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=_ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]


def decode_text(data: bytes) -> str | None:
    """The text in UTF-8, UTF-16, GBK or Windows-1252 bytes, without a BOM; None if it is none."""
    if encoding := encoding_of(data):
        with suppress(UnicodeDecodeError):  # The data was cut short within a character.
            return data.decode(encoding).removeprefix("\ufeff")
    return None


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
