import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from kernel.support import X, endings, last_x, request

from autograder.errors import GraderError
from autograder.kernel import environment
from autograder.kernel.preload import tiers_for
from autograder.kernel.runner import LocalRunner
from autograder.runs import Fault, File, Output, Probe, RunRequest


def test_values_are_observed_after_each_cell_and_a_failure_stops_nothing(runner):
    result = runner.run(request("x = 1", "x = 2\n1 / 0", " \n", "x += 1\ny = 0"))
    assert endings(result) == ["ok", "raised", "ok", "ok"]
    assert [(seen.cell, seen.value) for seen in result.values(X)] == [(1, 1), (2, 2), (4, 3)]
    assert result.names == ("x", "y")


@pytest.mark.parametrize(
    ("source", "name", "line"),
    [
        ("a = 1\nb = a / 0", "ZeroDivisionError", 2),
        ("\n\n\nmissing", "NameError", 4),
        ("def f():\n    return [][0]\n\nf()", "IndexError", 2),
        ("a = 1\nearlier()", "KeyError", 2),
        ("\na = 1\nprint（a）", "SyntaxError", 3),
        ("import json\n\njson.loads('')", "JSONDecodeError", 3),
        ("class Odd(Exception):\n    __str__ = None\nraise Odd", "Odd", 3),
    ],
)
def test_a_fault_names_its_line(runner, source, name, line):
    fault = runner.run(request("def earlier():\n\n\n\n    return {}[0]", source)).cells[1].fault
    assert (fault.name, fault.line) == (name, line)


def test_tracebacks_and_warnings_show_no_path_of_this_machine(runner):
    cells = "from numpy import nothing", "import numpy as np\nnp.mean([])"
    result = runner.run(request(*cells, shown=True))
    text = "".join(output.data for cell in result.cells for output in cell.outputs)
    assert "<cell 1>:1  from numpy import nothing" in text
    assert "RuntimeWarning" in text
    assert sys.prefix not in text


def test_outputs_are_kept_in_order_and_only_when_shown(runner):
    source = """
import sys
from IPython.display import HTML, Markdown
print("一", end="")
print("二")
print("careful", file=sys.stderr)
display(HTML("<b>x</b>"), Markdown("*y*"))
1 + 1"""
    assert runner.run(request(source, shown=True)).cells[0].outputs == (
        Output("stdout", "一二\n"),
        Output("stderr", "careful\n"),
        Output("html", "<b>x</b>"),
        Output("markdown", "*y*"),
        Output("text", "2"),
    )
    assert runner.run(request(source)).cells[0].outputs == ()


def test_animations_leave_their_last_frame(runner):
    cleared = """
from IPython.display import clear_output
for step in range(2000):
    clear_output(wait=True)
    print(step)"""
    updated = "bar = display(0, display_id=True)\nfor step in range(700):\n    bar.update(step)"
    cells = runner.run(request(cleared, updated, shown=True)).cells
    assert [[output.data for output in cell.outputs] for cell in cells] == [["1999\n"], ["699"]]


def test_a_display_is_updated_wherever_it_stands(runner):
    cells = (
        "from IPython.display import *\nbar = display('a', display_id=True)\nprint('after')",
        "display(0, display_id='twice')\nprint('kept')\nbar.update(HTML('<b>b</b>'))",
        "display(1, display_id='twice');",
        "print('gone')\nupdate_display(2, display_id='twice')\nclear_output()\nprint('last')",
        "update_display(3, display_id='unknown')",
    )
    result = runner.run(request(*cells, shown=True))
    assert [[output.data for output in cell.outputs] for cell in result.cells] == [
        ["<b>b</b>", "after\n"],
        ["2", "kept\n"],
        ["2"],
        ["last\n"],
        [],
    ]


def test_formulas_and_pictures_are_shown(runner):
    source = """
from IPython.display import Math
from PIL import Image
display(Math("x^2"), Image.new("RGB", (2, 2)))"""
    (cell,) = runner.run(request(source, shown=True)).cells
    assert [output.kind for output in cell.outputs] == ["markdown", "png"]


def test_a_cell_may_outlast_nbclients_own_timers(runner):
    (cell,) = runner.run(request("import time\ntime.sleep(4.2)\n1", shown=True)).cells
    assert (cell.ending, cell.outputs) == ("ok", (Output("text", "1"),))


def test_a_fault_keeps_its_first_and_last_frames(runner):
    fault = runner.run(request("def f():\n    f()", "\nf()")).cells[1].fault
    assert fault.frames == ((2, 2), *[(1, 2)] * 15)


def test_a_library_that_cannot_be_adapted_is_our_fault(tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("# A release without the generator that we seed.")
    folders = [str(tmp_path), *environment.library_folders()]
    monkeypatch.setattr(environment, "library_folders", lambda: folders)
    source = "try:\n    __import__('torch')\nexcept Exception:\n    pass"
    with LocalRunner(sandbox=False) as runner, pytest.raises(GraderError, match="torch"):
        runner.run(request(source))


def test_odd_output_costs_nothing(runner):
    cells = (
        "display({'text/plain': 3}, raw=True)",
        "print('\\ud800')",
        "import sys; sys.stdout.close()",
    )
    assert endings(runner.run(request(*cells, "print(1)", shown=True))) == ["ok"] * 4


def test_other_processes_print_into_the_cell(runner):
    result = runner.run(request("!echo shell", "import os\n_ = os.write(2, b'raw')", shown=True))
    assert [cell.outputs[0].data.strip() for cell in result.cells] == ["shell", "raw"]


def test_ipython_syntax_works(runner):
    cells = (
        "%matplotlib notebook",
        "len?",
        "%%time\nx = [7 % 4]",
        "said = !echo hi\nx += said",
        "%%capture\nx += [1]",
        "import asyncio\nx += [await asyncio.sleep(0, 2)]",
    )
    result = runner.run(request(*cells, shown=True))
    assert endings(result) == ["ok"] * 6
    assert last_x(result) == [3, "hi", 1, 2]


def test_a_figure_is_drawn_inline(runner):
    source = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.title('T')\nplt.show()"
    (cell,) = runner.run(request(source, shown=True)).cells
    assert [output.kind for output in cell.outputs] == ["png"]
    assert (cell.plots[0].title, cell.plots[0].traces[0].y) == ("T", (1, 2))


def test_files_are_copies_and_their_origin_stays_unknown(runner, tmp_path):
    source = tmp_path / "hidden-variant.csv"
    source.write_text("1,2")
    cell = """
import gc
from autograder.runs import File
x = [open("data/a.csv").read(), [str(o.source) for o in gc.get_objects() if type(o) is File]]
open("data/a.csv", "w").close()
open("../../beside.txt", "w").close()"""
    result = runner.run(request(cell, files=(File("data/a.csv", source, ""),)))
    assert endings(result) == ["ok"]
    assert last_x(result)[0] == "1,2"
    assert "hidden" not in str(last_x(result)[1])
    assert source.read_text() == "1,2"


@pytest.mark.parametrize("name", ["../../../../out.csv", "a.csv"])
def test_a_file_that_cannot_be_supplied_is_our_fault(runner, tmp_path, name):
    with pytest.raises(GraderError):
        runner.run(request("x = 1", files=(File(name, tmp_path / "missing.csv", ""),)))


def test_runs_share_nothing_and_repeat_exactly(runner):
    source = """
import builtins, os, numpy as np
x = [hasattr(builtins, "mark"), os.listdir(), hash("a"), np.random.rand(), {}]
builtins.mark = open("left.txt", "w")"""
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda n: last_x(runner.run(request(source.format(n)))), range(8)))
    assert values == [[False, [], *values[0][2:4], n] for n in range(8)]


def test_a_caller_may_be_inside_an_event_loop(runner):
    async def run():
        return runner.run(request("x = 1"))

    assert last_x(asyncio.run(run())) == 1


@pytest.mark.parametrize(
    ("source", "tiers"),
    [
        ("import numpy as np", ()),
        ("import numpy, matplotlib.pyplot as plt", ("pyplot",)),
        ("from sklearn.tree import plot_tree", ("pyplot", "pandas", "sklearn")),
        ("import torch.nn as nn\nimport pandas", ("pyplot", "pandas", "torch")),
    ],
)
def test_preloading_follows_the_source(source, tiers):
    assert tiers_for([source]) == tiers


def test_what_the_lesson_imports_is_preloaded_for_those_who_import_it_too():
    lesson = "import sympy, this\nfrom scipy import signal\nfrom sklearn.experimental import x"
    names = ("sympy", "scipy.signal", "this", "sklearn.experimental")
    probe = Probe(f"[name for name in {names} if name in loaded]")
    with LocalRunner() as runner:
        runner.warm([lesson])

        def loaded_before(imports):
            cells = (1, "import sys\nloaded = set(sys.modules)"), (2, imports)
            return runner.run(RunRequest(cells, (probe,))).values(probe)[0].value

        assert loaded_before("import sympy, scipy, sklearn") == ["sympy", "scipy.signal"]
        assert loaded_before("import numpy") == []


def test_what_a_notebook_finds_imported_does_not_depend_on_others(runner):
    runner.run(request("import pandas"))
    assert last_x(runner.run(request("import sys\nx = 'pandas' in sys.modules"))) is False


def test_a_choice_of_arithmetic_reaches_kernels_and_the_fingerprint(monkeypatch, tmp_path):
    before = environment.fingerprint()
    monkeypatch.setenv("MKL_CBWR", "SSE4_2")
    assert environment.variables(tmp_path)["MKL_CBWR"] == "SSE4_2"
    assert environment.fingerprint() != before


def test_an_unused_runner_starts_nothing():
    code = """
import sys, psutil
from autograder.kernel.runner import LocalRunner
with LocalRunner() as runner:
    assert runner.fingerprint != LocalRunner(sandbox=False).fingerprint
    assert runner.versions["numpy"] == sys.modules["numpy"].__version__
    print("nbclient" in sys.modules, psutil.Process().children())"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False []\n"


def test_the_fresh_launcher_runs_interrupts_and_recovers():
    cells = "x = 1\nprint(x)", "x += 1\nwhile True: pass", "import time; time.sleep(60)", "x += 1"
    with LocalRunner(fresh=True, sandbox=sys.platform == "linux") as runner:
        result = runner.run(request(*cells, shown=True, cell_cpu_s=0.3, cell_idle_s=0.5))
    assert endings(result) == ["ok", "cpu_limit", "idle_limit", "ok"]
    assert result.cells[0].outputs == (Output("stdout", "1\n"),)
    assert result.cells[1].fault == Fault("KeyboardInterrupt", "", 2, ((2, 2),))
    assert last_x(result) == 3
