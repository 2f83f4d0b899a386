import base64
import io

import numpy as np
import pytest
from PIL import Image

from autograder.runs import Plot, Trace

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


def test_an_unseen_run_draws_nothing_but_its_files_are_valid(run):
    seen = run(
        PYPLOT,
        """
        drawn = []
        plt.gcf().canvas.mpl_connect('draw_event', drawn.append)
        plt.subplot(121); plt.subplot(122); plt.tight_layout()
        plt.savefig('a'); plt.savefig('b.pdf'); plt.show()
        state = [len(drawn), plt.imread('a.png').ndim, open('b.pdf', 'rb').read(4)]
        """,
        probes=["state"],
    )
    assert (seen["state"], seen.plots) == ([0, 3, "%PDF"], [])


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


@pytest.mark.parametrize(
    "drawing",
    [
        "plt.loglog([1, 900], [1, 50]); plt.grid(which='both')",
        "plt.subplot(projection='polar').plot([0, 2, 5], [1, 2, 3])",
        "plt.imshow([[1, 2]]); plt.colorbar(); plt.tick_params(colors='red', labelrotation=30)",
    ],
)
def test_shortcuts_in_drawing_change_no_pixel(run, drawing):
    plainly = """
        import contextlib, sys
        sys.modules["autograder.kernel.inside.raster"]._shortcuts = contextlib.nullcontext
    """
    start = "import matplotlib.pyplot as plt"
    quick, plain = run(start, drawing, plainly, drawing, shown=True).outputs("png")
    assert quick == plain
