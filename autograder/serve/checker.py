"""The process that runs self-checks: an order on each line of its input, a thread for each order.

It is given a released pack and never the assignment, so no result can tell of the solution.
"""

import gc
import json
import sys
import threading
import traceback
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from autograder.errors import NoSandbox
from autograder.files import write_atomic
from autograder.grading.selfcheck import open_pack, self_check
from autograder.intake import Candidate
from autograder.intake.uploads import candidate_of, uploads_in
from autograder.kernel.reader import read_notebook
from autograder.kernel.runner import LocalRunner
from autograder.messages import Language
from autograder.rubric.assignment import STARTER_FILE
from autograder.runs import RunRequest
from autograder.serve.checks import Checked
from autograder.serve.course import check_of
from autograder.serve.prediction import locked_prediction

_open_pack = lru_cache(maxsize=32)(open_pack)
_speaking = threading.Lock()


def main(course: Path, language: Language) -> None:
    sys.stdout = sys.stderr  # What a library prints must not be taken for a reply.
    gc.set_threshold(50_000)  # Checks make many objects, and little garbage.
    with LocalRunner(sandbox=True, private=[course]) as runner:
        try:
            runner.run(RunRequest(((1, "pass"),)))
        except NoSandbox:
            return _say(sandbox=False)
        _say(sandbox=True)
        for line in sys.stdin:
            order = json.loads(line)
            threading.Thread(target=_obey, args=[order, runner, language], daemon=True).start()
    return None


def _obey(order: dict[str, str], runner: LocalRunner, language: Language) -> None:
    failed = False
    try:
        if "upload" in order:
            _check(Path(order["upload"]), Path(order["pack"]), runner)
        else:
            _warm(Path(order["pack"]), runner, language)
    except Exception:
        failed = True
        traceback.print_exc()
    finally:
        if "student" in order:
            _say(student=order["student"], failed=failed)


def _check(folder: Path, pack_folder: Path, runner: LocalRunner) -> None:
    uploads = uploads_in(folder.parent)
    upload = next(upload for upload in uploads if upload.folder == folder)
    pack, arrival = _open_pack(pack_folder), upload.arrival
    notebook = read_notebook(upload.notebook.read_bytes())
    candidate = candidate_of(upload, uploads)
    done = self_check(upload.notebook, notebook, pack, runner, arrival.language, candidate)
    result = done.submission.model_copy(update={"student": arrival.student, "name": arrival.name})
    named = replace(done, results=done.results.model_copy(update={"submissions": (result,)}))
    locked = "" if result.experiment else locked_prediction(notebook, pack)
    write_atomic(check_of(folder, ".html"), named.html())
    checked = Checked(result=result, locked_prediction=locked)
    write_atomic(check_of(folder, ".json"), checked.model_dump_json())
    # Reports hold figures, and only the newest is shown.
    for other in uploads:
        if other.number < upload.number:
            check_of(other.folder, ".html").unlink(missing_ok=True)


def _warm(pack_folder: Path, runner: LocalRunner, language: Language) -> None:
    path = pack_folder / STARTER_FILE
    starter, pack = read_notebook(path.read_bytes()), _open_pack(pack_folder)
    runner.warm(cell.source for cell in starter.code)
    self_check(path, starter, pack, runner, language, Candidate(path.name, path)).html()


def _say(**facts: object) -> None:
    with _speaking:
        print(json.dumps(facts), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "zh" if sys.argv[2] == "zh" else "en")
