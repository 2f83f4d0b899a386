"""The shipped course: each rubric verifies, and self-check agrees with grading on each example."""

import shutil
from pathlib import Path

import pytest

from autograder.authoring.release import release
from autograder.authoring.verify import Verifier
from autograder.checks.value import ValueCheck
from autograder.errors import UserError
from autograder.grading.cache import CachingRunner
from autograder.grading.handins import trial_for
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack
from autograder.grading.solution import load_solution
from autograder.grading.submission import grade_trial
from autograder.intake import Candidate
from autograder.kernel.reader import read_notebook
from autograder.results import SubmissionResult
from autograder.rubric.assignment import load_assignment

ROOT = Path(__file__).parents[2]
BLANK = SubmissionResult(student="s", file="s", status="graded", score=0, max_score=0)


class Memory(dict):
    put = dict.__setitem__


def examples(assignment):
    for path in sorted(assignment.examples_folder.glob("*.ipynb")):
        try:
            yield path, read_notebook(path.read_bytes())
        except UserError:
            continue


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "assignments").iterdir()))
def test_assignment(name, shared_runner, tmp_path):
    """One test, so that its three parts share their runs."""
    solution = load_solution(load_assignment(ROOT / "assignments" / name))
    runner = CachingRunner(shared_runner, Memory())
    reference = Reference(solution, runner, tmp_path)
    assert [finding.text("en") for finding in Verifier(reference, "en").findings(2)] == []

    release(Reference(solution, runner, tmp_path, practice=True), {}, tmp_path / "pack")
    pack = open_pack(shutil.move(tmp_path / "pack", tmp_path / "renamed"))
    assert_pack_is_harmless(pack, reference)

    disagreements = []
    for path, notebook in examples(solution.assignment):
        graded, checked = (
            grade_trial(
                trial_for(Candidate("s", path), notebook, key.assignment, key, runner, tmp_path),
                BLANK,
                "zh",
            )
            for key in (reference, pack)
        )
        for final, early in zip(graded.checks, checked.checks, strict=True):
            if early.status not in ("deferred", final.status):
                disagreements.append(f"{path.name} {final.id}: {early.status}, not {final.status}")
        if path.name.startswith(("correct", "independent")):
            assert not [check.id for check in checked.checks if check.status.is_failure], path.name
    assert disagreements == []


def assert_pack_is_harmless(pack, reference):
    assignment = reference.assignment
    files = [path.read_bytes() for path in pack.assignment.folder.rglob("*") if path.is_file()]
    hidden = [f.source.read_bytes() for f in reference.varied.files if f not in assignment.files]
    assert not set(hidden) & set(files)
    assert pack.varied.input_seed != reference.varied.input_seed
    for check in assignment.rubric.checks:
        if isinstance(check, ValueCheck):
            right = {answer.wire for answer in reference.answers(check, reference.public)}
            packed = [known.get(check.id, ()) for known in pack.packed.answers.values()]
            assert not right & {answer.wire for answers in packed for answer in answers}
    key = pack.packed.model_dump_json()
    for mistake in reference.solution.variants.mistakes:
        assert not [old for old, _ in mistake.edits if len(old) > 40 and old in key]
