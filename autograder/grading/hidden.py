"""Draws data of the same shape as the public data, on which the answers differ."""

import hashlib
import os
import re
import runpy
import secrets
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from autograder.datafiles import rewritten
from autograder.datafiles.reshape import reshaped
from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.grading.cache import Store, key_of
from autograder.grading.kept import private_folder
from autograder.messages import Message
from autograder.revision import revision
from autograder.rubric.assignment import Assignment, files_under
from autograder.rubric.problems import problem
from autograder.runs import File, Pin, Probe, RunResult, Scenario, Variation
from autograder.values.codec import encode
from autograder.values.forms import as_array
from autograder.values.model import Frame, Value
from autograder.values.vary import variation, vary_matrix

_STRENGTHS = (0, 0, 0, 0.2, 0.2, 0.4, 0.4, 0.6, 0.6, 1, 1, 1)
FURTHER_ATTEMPTS = (5, 7, 9, 10)
_MAX_STORED_BYTES = 500 * 2**20
_LOADER = re.compile(r"(load|make|fetch)_\w+")


def course_secret(course: Path) -> str:
    if secret := os.environ.get("AUTOGRADER_SECRET"):
        return secret
    path = course / ".autograder" / "secret"
    try:
        if not path.exists() or not path.read_bytes().strip():
            write_atomic(private_folder(course) / path.name, secrets.token_hex(16))
        return path.read_text("ascii").strip()
    except OSError as error:
        raise UserError(Message("rubric-no-secret", path=path, error=error.strerror)) from None


def store_file(name: str, content: bytes, workspace: Path) -> File:
    digest = hashlib.sha256(content).hexdigest()
    if not (workspace / digest).exists():
        write_atomic(workspace / digest, content)
    return File(name, workspace / digest, digest)


def draws(
    assignment: Assignment,
    public: RunResult,
    secret: str,
    workspace: Path,
    store: Store | None,
    *,
    practice: bool,
    attempts: Iterable[int] = range(len(_STRENGTHS)),
) -> Iterator[Scenario]:
    """Candidates, the gentlest first. Practice data never uses a teacher's own hidden files."""
    uses_loader = any(map(_LOADER.fullmatch, public.reached))
    for attempt in attempts:
        strength = _STRENGTHS[attempt]
        digest = hashlib.sha256(f"{secret}/{assignment.name}/{attempt}".encode()).digest()
        # Kernels learn `seed`; they need not learn the seed behind the files.
        seed, data_seed = (int.from_bytes(digest[at : at + 4]) >> 1 for at in (0, 4))
        own = _teachers_files(assignment, data_seed, workspace, practice=practice)
        files = tuple(
            own.get(file.name)
            or (file if own else _varied(assignment, file, data_seed, strength, workspace, store))
            for file in assignment.files
        )
        variables = tuple(
            Pin(
                name,
                encode(_vary(public.values(Probe(name))[0].value, data_seed + n, strength)),
                "first",
            )
            for n, name in enumerate(assignment.rubric.hidden.variables)
        )
        # The notebook's own random draws stay, or a number drawn at random would follow the data.
        loaders = Variation(seed, strength) if uses_loader else None
        yield Scenario(files, 0, seed, variables, loaders)


def reshaped_draw(
    assignment: Assignment, varied: Scenario, seed: str, changes: tuple[str, ...], workspace: Path
) -> Scenario:
    """The hidden data with other rows, and perhaps other categories and gaps."""
    keep, files = assignment.rubric.hidden.keep, []
    for file in varied.files:
        content = reshaped(file.name, file.source, seed, changes, keep)
        files.append(store_file(file.name, content, workspace) if content else file)
    return replace(varied, files=tuple(files))


def was_reached(varied: Scenario, public: Scenario, reached: Iterable[str]) -> bool:
    """Whether a notebook took in any of the data that differs."""
    digests = {file.digest for file in public.files}
    changed = {file.name for file in varied.files if file.digest not in digests}
    changed |= {pin.target for pin in varied.variables}
    return any(
        name in changed or (varied.variation and _LOADER.fullmatch(name)) for name in reached
    )


def _varied(
    assignment: Assignment,
    file: File,
    seed: int,
    strength: float,
    workspace: Path,
    store: Store | None,
) -> File:
    """Kept in the store, since a large table takes longer to rewrite than a class to regrade."""
    keep = assignment.rubric.hidden.keep
    key = key_of(revision(), np.__version__, file.name, file.digest, seed, strength, keep)
    if store is None or (content := store.get(key)) is None:
        content = rewritten(file.source, variation(seed, strength), keep) or b""
        if store is not None and 0 < len(content) < _MAX_STORED_BYTES:
            store.put(key, content)
    return store_file(file.name, content, workspace) if content else file


def _vary(value: Value, seed: int, strength: float) -> Value:
    if isinstance(value, Frame):
        data = [vary_matrix(column, seed + n, strength) for n, column in enumerate(value.data)]
        return Frame(value.index, value.columns, data)
    array = as_array(value)
    return value if array is None else vary_matrix(array, seed, strength)


def _teachers_files(
    assignment: Assignment, seed: int, workspace: Path, *, practice: bool
) -> dict[str, File]:
    folder, recipe = (
        assignment.reference_folder / "hidden",
        assignment.reference_folder / "hidden.py",
    )
    if recipe.is_file():
        files = _from_recipe(recipe, seed, workspace)
        if practice:
            # What a recipe makes whatever the seed is the hidden data itself.
            fixed = set(files) & set(_from_recipe(recipe, seed + 1, workspace))
            if {file.digest for file in fixed} - {file.digest for file in assignment.files}:
                files = []
    else:
        files = [] if practice else files_under(folder, folder)
    known = [file.name for file in assignment.files]
    if unknown := [file.name for file in files if file.name not in known]:
        cause_text = Message("rubric-hidden-name", names=unknown, known=known)
        raise UserError(problem(recipe if recipe.is_file() else folder, "", cause_text))
    return {file.name: file for file in files}


def _from_recipe(recipe: Path, seed: int, workspace: Path) -> list[File]:
    try:
        made = runpy.run_path(str(recipe))["make"](seed).items()
        return [store_file(n, c.encode() if isinstance(c, str) else c, workspace) for n, c in made]
    except Exception as error:
        cause = "".join(traceback.format_exception_only(error)).strip()
        raise UserError(problem(recipe, "", Message("rubric-recipe", error=cause))) from None
