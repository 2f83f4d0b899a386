"""nbgrader, Otter and a bare nbclient loop, each set up to grade a class in shards.

Each function prepares a folder, untimed, and gives one shell command per shard. The peers get their
cheapest form: one cell or file of fixed-value tests, one BLAS thread, no Docker and no PDF.
"""

import compileall
import json
import os
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np

from autograder.checks.value import ValueCheck
from autograder.values.forms import as_numbers

PACKAGES = {"nbgrader": "nbgrader", "otter": "otter-grader"}
SHARED_LIBRARIES = ("numpy", "pandas", "scikit-learn", "matplotlib", "seaborn", "ipykernel")
NBGRADER_CELL = {"grade": True, "grade_id": "tests", "points": 10, "locked": True}
NBGRADER_CELL |= {"schema_version": 3, "solution": False, "task": False}

NBCLIENT_LOOP = """
import sys, nbclient, nbformat
for path in sys.argv[1:]:
    nbclient.NotebookClient(nbformat.read(path, 4), allow_errors=True).execute()
    print("SCORE", 0)
"""
OTTER_LOOP = """
import sys
from otter.api import grade_submission
for path in sys.argv[1:]:
    print("SCORE", grade_submission(path, "autograder.zip", quiet=True).total)
"""
OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = "tests"
@test_case(points=10)
def test_values(env):
    exec({source!r}, dict(env))
"""


def install(peer, folder):
    """An environment of its own, with the libraries that notebooks use at our versions."""
    python = folder / PACKAGES[peer] / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        pins = [f"{name}=={version(name)}" for name in SHARED_LIBRARIES]
        subprocess.run([python, "-m", "pip", "install", "-q", PACKAGES[peer], *pins], check=True)
    compile_bytecode(python.parents[1] / "lib")
    code = f"from importlib.metadata import version; print(version({PACKAGES[peer]!r}))"
    return python, subprocess.check_output([python, "-c", code], text=True).strip()


def compile_bytecode(folder):
    """As pip does. Without it, under PYTHONDONTWRITEBYTECODE, every kernel would compile NumPy."""
    compileall.compile_dir(folder, quiet=2, workers=0)


def environment_of(program):
    path = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def tests_for(reference):
    """The first two checks on numbers. No knob moves them, so correct work passes."""
    lines = ["import numpy as np"]
    for check in reference.assignment.rubric.checks:
        if isinstance(check, ValueCheck) and not check.setup and "pd." not in check.probe:
            value = as_numbers(reference.answers(check, reference.public)[0].value)
            if value is not None and np.isfinite(value).all() and len(lines) < 3:
                lines.append(
                    f"assert np.allclose(np.ravel({check.probe}), {value.ravel().tolist()})"
                )
    return "\n".join(lines)


def with_test_cell(text, source=""):
    """What nbgrader's released notebook ends with. Everyone grades these same files."""
    notebook = json.loads(text)
    cell = {"cell_type": "code", "id": "tests", "outputs": [], "execution_count": None}
    notebook["cells"].append(cell | {"metadata": {"nbgrader": NBGRADER_CELL}, "source": source})
    return json.dumps(notebook, ensure_ascii=False)


def nbclient(python, folder, shards, assignment, solution, tests):
    _copy_data(assignment, folder)
    return [shlex.join([str(python), "-c", NBCLIENT_LOOP, *map(str, shard)]) for shard in shards]


def otter(python, folder, shards, assignment, solution, tests):
    _copy_data(assignment, folder)
    (folder / "tests").mkdir()
    (folder / "tests" / "tests.py").write_text(OTTER_TEST.format(source=tests))
    files = [file.name for file in assignment.files]
    _prepare([python.with_name("otter"), "generate", "--no-requirements", *files], folder)
    return [shlex.join([str(python), "-c", OTTER_LOOP, *map(str, shard)]) for shard in shards]


def nbgrader(python, folder, shards, assignment, solution, tests):
    program, commands = python.with_name("nbgrader"), []
    hidden = f"### BEGIN HIDDEN TESTS\n{tests}\n### END HIDDEN TESTS"
    for number, shard in enumerate(shards):
        course = folder / f"course{number}"
        _copy_data(assignment, course / "source" / "ps")
        (course / "source" / "ps" / "ps.ipynb").write_text(with_test_cell(solution, hidden))
        _prepare([program, "generate_assignment", "ps"], course)
        for path in shard:
            (target := course / "submitted" / path.stem / "ps").mkdir(parents=True)
            shutil.copy(path, target / "ps.ipynb")
        steps = [f"{program} {step}" for step in ("autograde ps", "generate_feedback ps", "export")]
        scores = "tail -n +2 grades.csv | cut -d, -f10 | sed 's/^/SCORE /'"
        commands.append(" && ".join([f"cd {course.name}", *steps, scores]))
    return commands


def _copy_data(assignment, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for file in assignment.files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file.source, folder / file.name)


def _prepare(command, folder):
    done = subprocess.run(
        command, cwd=folder, env=environment_of(command[0]), capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
