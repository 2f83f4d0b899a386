"""SQLite databases. Keys stay, so that every join gives the same rows."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.datafiles.columns import Editor

_TABLES = """
    SELECT name, wr FROM pragma_table_list
    WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name
"""
_KEYS = """
    SELECT name FROM pragma_table_info(:table) WHERE pk
    UNION SELECT "from" FROM pragma_foreign_key_list(:table)
    UNION SELECT part.name FROM pragma_index_list(:table) AS list,
        pragma_index_info(list.name) AS part WHERE list."unique"
"""


def rewrite(data: bytes, editor: Editor) -> bytes:
    # A database in write-ahead mode cannot be opened from memory.
    with TemporaryDirectory() as folder:
        path = Path(folder, "copy.db")
        path.write_bytes(data)
        with closing(sqlite3.connect(path)) as database, database:
            triggers = database.execute(
                "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"
            ).fetchall()
            for name, _ in triggers:
                database.execute(f"DROP TRIGGER {_quoted(name)}")
            for table, without_rowid in database.execute(_TABLES).fetchall():
                _edit(database, table, without_rowid, editor)
            for _, definition in triggers:
                database.execute(definition)
        return path.read_bytes()


def _edit(database: sqlite3.Connection, table: str, without_rowid: bool, editor: Editor) -> None:
    columns = database.execute("SELECT name, pk FROM pragma_table_info(?)", [table]).fetchall()
    keys = {name for (name,) in database.execute(_KEYS, {"table": table})}
    address = (
        [_quoted(name) for name, primary in columns if primary] if without_rowid else ["rowid"]
    )
    listed, where = ", ".join(address), " AND ".join(f"{part} = ?" for part in address)
    for index, (name, _) in enumerate(columns):
        if name in keys:
            editor.names[name] = None
            continue
        select = f"SELECT {_quoted(name)}, {listed} FROM {_quoted(table)} ORDER BY {listed}"
        rows = database.execute(select).fetchall()
        edits = editor.cells(index, name, [row[0] for row in rows])
        # A row whose new number would break a constraint keeps its old one.
        update = f"UPDATE OR IGNORE {_quoted(table)} SET {_quoted(name)} = ? WHERE {where}"
        database.executemany(update, ((new, *rows[at][1:]) for at, new in edits))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
