"""Digests of this package's own files, so that no cache outlives the code that filled it."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
_ALL = ("**/*.py", "**/*.ftl", "records/*.toml")


@cache
def revision(*patterns: str) -> str:
    """Of the files that match; by default, of all code, messages and word lists."""
    found = {path for each in patterns or _ALL for path in PACKAGE.glob(each)}
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(found))).hexdigest()
