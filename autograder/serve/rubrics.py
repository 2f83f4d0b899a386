"""Changing a rubric from a form. A rubric with errors is never written."""

import hashlib
import math
import tempfile
import threading
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.messages import Language, Message
from autograder.rubric.assignment import RUBRIC_FILE, load_assignment
from autograder.rubric.schema import Rubric
from autograder.serve.disk import whole

_saving = threading.Lock()


def read_text(folder: Path) -> str:
    return (decode_text((folder / RUBRIC_FILE).read_bytes()) or "").replace("\r\n", "\n")


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def fields_of(rubric: Rubric, language: Language) -> dict[str, str]:
    """The form's values, by the name of each field."""
    fields = {"title": rubric.title.text(language)}
    for check in rubric.checks:
        fields[f"{check.id}:title"] = check.title.text(language)
        fields[f"{check.id}:points"] = f"{check.points:.10g}"
        fields[f"{check.id}:hint"] = check.hint.text(language)
    return fields


def with_fields(text: str, rubric: Rubric, form: Mapping[str, str], language: Language) -> str:
    """Changes only what the teacher changed, so that comments and the other language stay."""
    document: Any = tomlkit.parse(text)
    tables = {"": document} | {table["id"]: table for table in document["check"]}
    for field, old in fields_of(rubric, language).items():
        new = form.get(field, old).replace("\r\n", "\n").strip()
        if new.split() != old.split():
            check_id, _, key = field.rpartition(":")
            table = tables[check_id]
            if key == "points":
                table[key] = _points(new)
            elif key in table and not isinstance(table[key], str):
                table[key][language] = new
            else:
                table[key] = new
    return tomlkit.dumps(document)


def _points(typed: str) -> float | str:
    """What is no number stays text, for the rubric's own message to name."""
    try:
        points = float(unicodedata.normalize("NFKC", typed).replace(",", "."))
    except ValueError:
        return typed
    return int(points) if math.isfinite(points) and points.is_integer() else points


def problems_of(folder: Path, text: str, language: Language) -> list[str]:
    """What `load_assignment` would say if this were the folder's rubric."""
    with tempfile.TemporaryDirectory(prefix="autograder-") as workspace:
        trial = Path(workspace, folder.name)
        trial.mkdir()
        for path in folder.iterdir():
            if path.name != RUBRIC_FILE:
                (trial / path.name).symlink_to(path)
        (trial / RUBRIC_FILE).write_text(text, "utf-8")
        try:
            load_assignment(trial)
        except UserError as error:
            return [problem.text(language).replace(f"{trial}/", "") for problem in error.problems]
    return []


def by_check(problems: Iterable[str], check_ids: Iterable[str]) -> dict[str, list[str]]:
    """Those of no one check are under the empty id."""
    placed: dict[str, list[str]] = {check_id: [] for check_id in ("", *check_ids)}
    for problem in problems:
        placed[next((i for i in placed if i and f'check "{i}"' in problem), "")].append(problem)
    return placed


def save(folder: Path, text: str, seen: str) -> None:
    """`seen` is the version that the form was made from."""
    with _saving:
        if version_of(read_text(folder)) != seen:
            raise UserError(Message("serve-rubric-changed"))
        with whole(folder / RUBRIC_FILE) as partial:
            partial.write_text(text, "utf-8")
