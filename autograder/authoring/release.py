"""Builds the students' pack: starter, data, practice data, and a key that earns nothing."""

from itertools import product
from pathlib import Path

from autograder.authoring.kit import kit, with_check_cell
from autograder.authoring.secrets import leaks, without_retired_keys
from autograder.checks.base import Check
from autograder.checks.finding import Variant
from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.grading.pack import (
    KEY_FILE,
    PACK_FOLDER,
    PRACTICE_FOLDER,
    PackedKey,
    PackedMistake,
    read_key,
)
from autograder.grading.reference import Reference
from autograder.kernel.kit import KIT_FILE
from autograder.kernel.reader import without_outputs, write_notebook
from autograder.messages import Message
from autograder.rubric.assignment import RUBRIC_FILE, STARTER_FILE, files_under
from autograder.runs import Observation
from autograder.values.compare import same


def release(reference: Reference, versions: dict[str, str], out: Path) -> None:
    """`reference` must have been made with `practice=True`."""
    assignment, practice = reference.assignment, reference.varied
    assert practice
    if found := list(leaks(reference.solution)):
        raise UserError(Message("release-secrets"), *found)
    is_pack = (out / KEY_FILE).exists() and read_key(out).assignment == assignment.name
    if out.exists() and not is_pack and (out.is_file() or any(out.iterdir())):
        raise UserError(Message("pack-occupied", path=out))
    # Students work in the first, or rename it; self-check compares their work with the second.
    starters = STARTER_FILE, f"{PACK_FOLDER}/{STARTER_FILE}"
    # What the teacher has withdrawn since the last release must not reach students unnoticed.
    names = {KEY_FILE, KIT_FILE, RUBRIC_FILE, *starters}
    names |= {f"{top}{f.name}" for f in assignment.files for top in ("", f"{PRACTICE_FOLDER}/")}
    present = [f.name for f in files_under(out, out) if "/." not in f"/{f.name}"]
    if stale := [
        name for name in present if name not in names and not name.endswith(".report.html")
    ]:
        raise UserError(Message("release-stale", path=out, files=stale[:10]))
    varied = [file for file in practice.files if file not in assignment.files]
    key = pack_key(reference, versions, tuple(file.name for file in varied))
    # The key first: it marks the folder as a pack, so an interrupted release can be run again.
    write_atomic(out / KEY_FILE, key.model_dump_json())
    write_atomic(out / RUBRIC_FILE, without_retired_keys(assignment.folder / RUBRIC_FILE))
    path = assignment.folder / STARTER_FILE
    starter = (
        without_outputs(path.read_bytes()) if path.exists() else write_notebook(assignment.starter)
    )
    for name in starters:
        write_atomic(out / name, with_check_cell(starter, assignment.rubric.language))
    write_atomic(out / KIT_FILE, kit(assignment.rubric.language))
    for file in assignment.files:
        write_atomic(out / file.name, file.source.read_bytes())
    for file in varied:
        write_atomic(out / PRACTICE_FOLDER / file.name, file.source.read_bytes())


def pack_key(
    reference: Reference, versions: dict[str, str], practice_files: tuple[str, ...]
) -> PackedKey:
    practice, checks = reference.varied, reference.assignment.rubric.checks
    assert practice
    mistakes = tuple(
        PackedMistake(
            id=mistake.id,
            title=mistake.title,
            message=mistake.message,
            breaks=tuple(c.id for c in checks if c.can_follow and reference.breaks(mistake.id, c)),
        )
        for mistake in reference.solution.variants.mistakes
    )
    common = tuple(
        PackedMistake(id=mistake.id, title=mistake.title, message=mistake.message, breaks=())
        for mistake in reference.solution.common_mistakes.values()
    )
    answers = {}
    for style, mistake in product([None, *reference.alternatives], [None, *mistakes, *common]):
        variant = tuple(filter(None, (style, mistake.id if mistake else None)))
        broken = mistake.breaks if mistake else ()
        found = {
            c.id: _harmless_answers(reference, c, variant)
            for c in checks
            if c.id in broken or c.proves_values
        }
        answers[" ".join(variant)] = {name: values for name, values in found.items() if values}
    return PackedKey(
        assignment=reference.assignment.name,
        versions=versions,
        limits=reference.limits,
        seed=practice.input_seed,
        variables=practice.variables,
        variation=practice.variation,
        practice_files=practice_files,
        original_knobs=reference.original_knobs,
        mistakes=mistakes,
        common_mistakes=common,
        alternatives=reference.alternatives,
        upstream=reference.upstream,
        links={name: tuple(sorted(links)) for name, links in reference.links.items()},
        parameters=reference.parameters,
        moving=tuple(sorted(reference.moving)),
        answers=answers,
    )


def _harmless_answers(
    reference: Reference, check: Check, variant: Variant
) -> tuple[Observation, ...]:
    """Practice answers, unless one of them is right on public data too."""
    assert reference.varied
    answers = reference.answers(check, reference.varied, variant)
    if not check.proves_values:
        return answers
    right = reference.answers(check, reference.public)
    gives_away = any(same(a.value, r.value, check.rule) for a in answers for r in right)
    return answers if check.id in reference.moving and not gives_away else ()
