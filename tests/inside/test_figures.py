import base64
import io
import json
import sys

import numpy as np
import pytest
from PIL import Image

from autograder.kernel import environment
from autograder.kernel.runner import LocalRunner
from autograder.runs import Limits, Plot, Probe, RunRequest, Trace

PYPLOT = "import numpy as np, matplotlib.pyplot as plt"


def pictures(seen):
    return [np.array(Image.open(io.BytesIO(base64.b64decode(png)))) for png in seen.outputs("png")]


def test_the_structure_of_a_figure(run):
    seen = run(
        PYPLOT,
        """
        figure, (left, right) = plt.subplots(1, 2)
        left.plot([0, 1], [2, 3], label='fit')
        left.plot([4], [5], 'o')
        left.set(title='Left', xlabel='x'); left.legend()
        figure.colorbar(right.scatter([1], [2], c=[0]))
        right.barh([7], [8])
        figure.suptitle('Both'); figure.supylabel('y')
        plt.tight_layout()
        """,
        shown=True,
    )
    left = Trace("line", (0, 1), (2, 3), "fit"), Trace("scatter", (4,), (5,))
    right = Trace("scatter", (1,), (2,)), Trace("bar", (7,), (8,))
    assert seen.plots == [
        Plot(1, "Left", "x", "y", ("fit",), left),
        Plot(1, "Both", "", "y", (), right),
    ]
    assert len(pictures(seen)) == 1


def test_reference_lines_are_in_data_coordinates(run):
    seen = run(
        PYPLOT,
        "plt.plot([10, 20], [10, 20]); plt.axhline(15); plt.axline((0, 0), slope=1)",
        shown=True,
    )
    _, level, diagonal = seen.plots[0].traces
    assert level.y == pytest.approx((15, 15))
    assert diagonal.x == pytest.approx(diagonal.y)
    assert max(level.x) > 20 < max(diagonal.x)


@pytest.mark.parametrize(
    ("ending", "count"),
    [
        ("", 1),
        ("plt.show(); plt.show()", 1),
        ("plt.gcf().show()", 1),
        ("plt.gcf()", 1),
        ("plt.pause(60)", 1),
        ("plt.savefig('a.png', dpi=300); plt.show()", 1),
        ("plt.savefig('a.pdf'); plt.close()", 0),
        ("plt.clf()", 0),
        ("1 / 0", 1),
    ],
)
def test_a_figure_is_recorded_once_however_it_ends(run, ending, count):
    seen = run(PYPLOT, f"plt.plot([1, 2])\n{ending}", "pass", shown=True)
    assert [len(cell.plots) for cell in seen.cells] == [0, 1, 0]
    assert len(pictures(seen)) == count


@pytest.mark.parametrize(
    "choice",
    [
        "%matplotlib notebook",
        "%matplotlib widget",
        "%matplotlib qt",
        "%pylab inline",
        "import matplotlib; matplotlib.use('TkAgg')",
        "plt.switch_backend('QtAgg'); plt.ion()",
        "plt.rcdefaults(); plt.style.use('ggplot')",
        "%config InlineBackend.figure_format = 'retina'",
        "from matplotlib_inline import backend_inline as b; b.set_matplotlib_formats('svg')",
    ],
)
def test_figures_stay_inline(run, choice):
    seen = run(PYPLOT, choice, "plt.plot([1, 2]); plt.show()", shown=True)
    assert (len(pictures(seen)), len(seen.plots), seen.faults) == (1, 1, {})


OBSERVANT = (
    f"{PYPLOT}, pandas as pd, hashlib\nseen = []",
    """
    figure, (left, right) = plt.subplots(1, 2, layout='constrained')
    figure.canvas.mpl_connect('draw_event', lambda event: seen.append('drawn'))
    left.xaxis.set_major_formatter(lambda value, place: str(seen.append(np.random.rand())))
    right.plot([1, 2], label='a'); legend = right.legend()
    plt.show()
    """,
    "seen += [left.get_position().bounds, legend.get_frame().get_bbox().bounds, figure.stale]",
    "figure",
    """
    plt.figure(figsize=(2, 1)); plt.bar([0], [1], color='red'); plt.tight_layout()
    plt.savefig('a', dpi=50); plt.savefig('a.jpg'); plt.savefig('a.svg')
    picture = plt.imread('a.png')
    red = float((picture[..., 1] == 0).mean())
    seen += [hashlib.sha256(picture.tobytes()).hexdigest(), plt.imread('a.jpg').shape]
    """,
    "class Loud:\n    __repr__ = lambda self: str(seen.append('repr'))\nLoud()",
    "pd.DataFrame({'a': [Loud()]})",
    "%%capture kept\ndisplay(pd.Series([1.5]))\nplt.plot([1]); plt.show()",
    "seen += [sorted(output.data) for output in kept.outputs] + [np.random.rand()]",
)


def test_a_notebook_cannot_tell_whether_it_is_shown(run):
    probes = ["repr(seen)", "picture.shape", "red"]
    shown, unshown = (run(*OBSERVANT, probes=probes, shown=shown) for shown in (True, False))
    assert shown.result.observations == unshown.result.observations
    assert (shown.faults, unshown.faults, unshown.plots) == ({}, {}, [])
    assert list(unshown["picture.shape"]) == [50, 100, 4]
    assert unshown["red"] > 0.2
    assert "image/png" in unshown["repr(seen)"]
    assert len(pictures(shown)) == 3


SLOW_TO_DRAW = """
    import time
    def spin():
        end = time.process_time() + 0.8
        while time.process_time() < end: pass
    plt.gca().xaxis.set_major_formatter(lambda *_: "" if once else once.append(spin()) or "")
    once = []
    plt.show()
    x = 1
"""


def test_drawing_is_not_charged_to_the_cell(run):
    seen = run(PYPLOT, SLOW_TO_DRAW, probes=["x"], shown=True, limits=Limits(cell_cpu_s=0.6))
    assert (seen["x"], seen.cells[1].ending, len(pictures(seen))) == (1, "ok", 1)


def test_a_figure_that_takes_too_long_costs_only_its_picture(run):
    start = "from autograder.kernel.inside import raster\nraster.drawing_time.allowed_s = 0.2"
    seen = run(PYPLOT, start, SLOW_TO_DRAW, probes=["x"], shown=True)
    assert (seen["x"], len(seen.plots), pictures(seen), seen.events("output_cut")) == (
        1,
        1,
        [],
        [""],
    )


def test_a_font_file_of_another_computer_does_not_stop_a_figure_being_saved(run):
    code = """
        from matplotlib.font_manager import FontProperties
        plt.title('身高', fontproperties=FontProperties(fname='C:/Windows/Fonts/none.ttc'))
        plt.tight_layout(); plt.savefig('a.png')
    """
    seen = run(PYPLOT, code, shown=True)
    assert (seen.faults, len(pictures(seen))) == ({}, 1)


def test_without_a_fork_every_run_draws(run):
    start = "from autograder.kernel.inside import raster\nraster.CAN_FORK = False"
    cells = start, *OBSERVANT[:3]
    shown, unshown = (run(*cells, probes=["repr(seen)"], shown=shown) for shown in (True, False))
    assert shown["repr(seen)"] == unshown["repr(seen)"]
    assert len(pictures(shown)) == 1


def test_a_figure_is_updated_in_its_display(run):
    start = "line, = plt.plot([0, 1])\nhandle = display(line.figure, display_id=True)"
    seen = run(PYPLOT, start, "line.set_color('red')\nhandle.update(line.figure)", shown=True)
    assert [len(cell.outputs) for cell in seen.cells] == [0, 1, 0]
    assert (pictures(seen)[0][..., :3] == (255, 0, 0)).all(axis=2).any()


def test_a_figure_that_asks_for_latex_is_saved_without_it(run):
    code = "plt.rc('text', usetex=True); plt.title('$x$'); plt.savefig('a.png')"
    assert run(PYPLOT, code).faults == {}


def test_twin_axes_share_their_texts_and_stacked_ones_do_not(run):
    code = "_, (a, b) = plt.subplots(2, sharex=True); a.set_title('A'); a.twinx().plot([1])"
    assert [plot.title for plot in run(PYPLOT, code, shown=True).plots] == ["A", "", "A"]


@pytest.mark.parametrize("shown", [True, False])
def test_a_figure_that_cannot_be_drawn_does_not_end_the_cell(run, shown):
    code = (
        r"plt.subplot(121); plt.subplot(122); plt.title(r'$\nope$'); plt.tight_layout(); plt.show()"
    )
    assert run(PYPLOT, f"{code}\nx = 1", probes=["x"], shown=shown)["x"] == 1


@pytest.mark.parametrize("label", ["short", "a long label " * 6])
def test_a_legend_outside_the_axes_is_not_clipped(run, label):
    code = f"plt.plot([1], label={label!r}); plt.legend(loc=(1.02, 0.5), edgecolor='red')"
    (picture,) = pictures(run(PYPLOT, code, shown=True))
    assert (picture[[0, -1]] == 255).all()
    assert (picture[:, [0, -1]] == 255).all()
    assert (picture[:, -12:, 1] < 150).any()


def test_pictures_and_traces_are_bounded(run):
    seen = run(PYPLOT, "plt.figure(figsize=(300, 200)); plt.plot(np.arange(10**5))", shown=True)
    (trace,) = seen.plots[0].traces
    assert (len(trace.x), trace.y[-1]) == (2000, 10**5 - 1)
    assert pictures(seen)[0][..., 0].size <= 2_000_000


def test_a_font_that_is_installed_after_the_first_run_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "user_cache_path", lambda _: tmp_path)
    source = (
        f"{PYPLOT}\nfrom autograder.kernel.inside.fonts import chinese_font\nx = chinese_font()"
    )

    def font():
        with LocalRunner(sandbox=sys.platform == "linux") as runner:
            return runner.run(RunRequest(((1, source),), (Probe("x"),))).last(Probe("x")).value

    if not (first := font()):
        pytest.skip("no Chinese font is installed")
    (listing,) = tmp_path.glob("matplotlib/fontlist-*.json")
    fonts = json.loads(listing.read_text())
    fonts["ttflist"] = [entry for entry in fonts["ttflist"] if entry["name"].startswith("DejaVu")]
    listing.write_text(json.dumps(fonts))
    assert font() == first


def test_chinese_text_renders_without_warnings(run):
    seen = run(
        f"{PYPLOT}\nplt.rcParams['font.sans-serif'] = ['SimHei']",
        "plt.title('身高')",
        "plt.title('体重')",
        "import matplotlib.font_manager as m\nfonts = [f.name for f in m.fontManager.ttflist]",
        probes=["fonts"],
        shown=True,
    )
    assert seen.outputs("stderr") == []
    if not any(name.startswith(("Noto Sans CJK", "Microsoft YaHei")) for name in seen["fonts"]):
        pytest.skip("no Chinese font is installed")
    # Without a font, both titles would be the same two boxes.
    assert not np.array_equal(*pictures(seen))
