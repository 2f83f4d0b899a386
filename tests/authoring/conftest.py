import json

import pytest
from drafts import teachers_notebook
from lessons import Lesson

from autograder.authoring.draft import draft_with
from autograder.grading.cache import CachingRunner


@pytest.fixture(scope="session")
def new(shared_runner, tmp_path_factory):
    def new(cells, files=None, handout=None, **options):
        root = tmp_path_factory.mktemp("teacher")
        notebooks = {"work/hw solved.ipynb": cells, "handout.ipynb": handout or ()}
        texts = {name: json.dumps(teachers_notebook(*each)) for name, each in notebooks.items()}
        for name, text in (texts | (files or {})).items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text, "utf-8")
        options = {"slips": 0, "handout": handout and root / "handout.ipynb"} | options
        path = root / "work/hw solved.ipynb"
        made = draft_with(CachingRunner(shared_runner), path, root, None, "en", **options)
        assert not made.report.findings, made.summary
        return made, Lesson(made.folder, shared_runner, root / "scratch")

    return new
