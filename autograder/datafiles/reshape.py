"""Changes what hidden data keeps in a text table: its rows, its categories and its gaps.

Honest code may rely on all three, so a wrong result on such a table says nothing. A right one
shows that a count was computed.
"""

import csv
import io
import random
from collections.abc import Collection
from pathlib import Path

from autograder.datafiles.columns import NUMBER
from autograder.values.vary import MAX_GROUPS

LEVELS = (("rows", "categories", "gaps"), ("rows", "categories"), ("rows",))
"""What to change, the most first. A solution may not run on the first of them."""
_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
_MAX_BYTES = 20 * 2**20
_MAX_NEW_CATEGORIES = 12
_MIN_ROWS = 10


def reshaped(
    name: str, source: Path, seed: str, changes: Collection[str], keep: Collection[str]
) -> bytes | None:
    """None for a file that is no such table. The first row stays, since it may be a header."""
    if not name.lower().endswith(_SUFFIXES) or source.stat().st_size > _MAX_BYTES:
        return None
    text = source.read_bytes().decode("latin-1")  # So the file keeps its own encoding.
    delimiter = max(",;\t|", key=text.partition("\n")[0].count)
    try:
        table = [*filter(None, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))]
    except csv.Error:
        return None
    if len(table) <= _MIN_ROWS or len(set(map(len, table))) > 1:
        return None
    rng, (header, *rows) = random.Random(seed), table
    kept = rng.sample(range(len(rows)), int(len(rows) * rng.uniform(0.6, 0.95)))
    rows = [rows[at] for at in sorted(kept)]
    free = [at for at, column in enumerate(header) if column.strip() not in keep]
    grouped = [at for at in free if _has_categories([row[at] for row in rows if row[at]])]
    if "categories" in changes:
        # Two columns with as many categories should not have as many afterwards.
        counts = rng.sample(range(1, _MAX_NEW_CATEGORIES + len(grouped)), len(grouped))
        for at, count in zip(grouped, counts, strict=True):
            _add_categories([row for row in rows if row[at]], at, count, rng)
    # A gap among categories would be one more of them to some code, and not to other code.
    complete = [at for at in free if at not in grouped and all(row[at] for row in rows)]
    if "gaps" in changes and complete:
        for at in rng.sample(complete, rng.randint(1, len(complete))):
            for row in rng.sample(rows, rng.randint(2, 4)):
                row[at] = ""
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return written.getvalue().encode("latin-1")


def _has_categories(cells: list[str]) -> bool:
    distinct = set(cells)
    most = 10 if all(map(NUMBER.fullmatch, distinct)) else MAX_GROUPS
    return 0 < len(distinct) <= min(most, len(cells) / 3)


def _add_categories(rows: list[list[str]], at: int, count: int, rng: random.Random) -> None:
    numbers = [float(c.replace(",", ".")) for c in {row[at] for row in rows} if NUMBER.fullmatch(c)]
    for n, row in enumerate(rng.sample(rows, min(count, len(rows) // 3)), 1):
        row[at] = f"{max(numbers) + n:.0f}" if numbers else f"{row[at]}{n}"
