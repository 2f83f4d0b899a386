import html
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from render.samples import transcript

from autograder.render import markup, notebook_html
from autograder.runs import Ending, Output


def prose(source):
    return notebook_html(transcript({"kind": "markdown", "source": source}), "en")


def text_of(page):
    return html.unescape(re.sub("<[^>]+>", "", page))


def code(source="x", language="en", **fields):
    return notebook_html(transcript({"kind": "code", "source": source, **fields}), language)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(['"""', "'", "\n", "<b>", "&lt;", "f'{", "# ", "\\", "值", " if "]))
)
def test_highlighting_keeps_every_line_as_typed(pieces):
    source = "".join(pieces)
    shown = [text_of(line) for line in markup.code_lines(source)]
    assert shown == source.split("\n")


def test_a_docstring_stays_a_string_across_lines():
    assert markup.code_lines('"""a\nif b\n"""')[1] == '<i class="s">if b</i>'


def test_the_failing_line_is_marked():
    page = code("\nfirst\nsecond\nthird", ending=Ending.RAISED, error_line=3)
    assert '<span class="failing">second' in page
    assert "at line 3" in page
    assert 'id="cell-1"' in page


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_ending_has_its_own_words(language):
    assert len({code(language=language, ending=ending) for ending in Ending}) == len(Ending)


def test_maths_becomes_mathml_and_prices_do_not():
    assert "<mfrac>" in prose(r"误差为$\frac{1}{100}$。")
    assert "<mtable" in prose("\\begin{align}a&=b\\\\c&=d\\end{align}")
    assert prose("**$a$$b$** and `$c$`, \\$d$").count("<math") == 2
    assert "echo $A $B" in prose("    echo $A $B")
    assert "$5 or $6" in prose("$5 or $6")


@pytest.mark.parametrize("tex", ["x^", r"\def\a{\a\a}\a"])
def test_tex_that_cannot_be_converted_is_shown_as_typed(tex):
    assert f"<code>{tex}</code>" in prose(f"${tex}$")


def test_words_after_a_pasted_screenshot_are_shown():
    page = prose(f"![](data:image/png;base64,{'A' * 500_000}) my answer")
    assert 'AAAA"> my answer' in page


def test_pasted_pictures_are_bounded_and_checked():
    large = ("a.png", f"data:image/png;base64,{'A' * 8_000_000}")
    broken = ("b.png", 'data:image/png;base64,"><script>')
    source = "![](attachment:a.png)" * 3 + "![](attachment:b.png) ![](data:image/png;,7)"
    cell = {"kind": "markdown", "source": source, "pictures": (large, broken)}
    page = notebook_html(transcript(cell), "en")
    assert (page.count("<img"), page.count("[image not included]")) == (2, 3)


@pytest.mark.parametrize(
    "source",
    [
        "$$\\begin{aligned}a&=b\\\\&=c\\end{aligned}$$",
        "so\n$$\n\\begin{aligned}\na &= b \\\\\n\n- d &= c\n\\end{aligned}\n$$\nholds",
        "so \\begin{aligned}a&=b\\\\&=c\\end{aligned}",
        "$\\displaystyle \\begin{aligned}a&=b\\\\&=c\\end{aligned}$",
        "$$\\begin{eqnarray}a&=&b\\\\c&=&d\\end{eqnarray}$$",
        "$\\begin{aligned}\na&=b\\\\\n&=c\n\\end{aligned}$",
        "<div>\nso $$\\begin{aligned}a&=b\\\\&=c\\end{aligned}$$</div>",
        "$$a=b\\\\c=d$$",
        r"$$\begin{aligned}[t]a&=b\\[4pt]&=c\end{aligned}$$",
        r"\[\begin{equation}a=b\\c=d\end{equation}\]",
        r"\begin{gather*}a=b\\c=d\end{gather*}",
    ],
)
def test_a_formula_of_two_rows_has_two_rows(source):
    page = prose(source)
    assert (page.count("<mtr>"), page.count("&amp;"), page.count("$")) == (2, 0, 0)
    assert "<mtr>" not in prose(f"```\n{source}\n```")


@pytest.mark.parametrize(
    ("source", "read"),
    [
        (r"$$\begin{aligned}a&=1\\[4pt]&=2\label{two}\end{aligned}$$", "a=1=2"),
        ("$$a % so far\n+b$$", "a+b"),
        ("$$a\n>b$$", "a>b"),
        ("> $$a\n> =b$$", "a=b"),
        (r"$a\not=b$", "a≠b"),
        (r"$\mathbf X\in\mathbb R$", "\N{MATHEMATICAL BOLD CAPITAL X}∈\N{DOUBLE-STRUCK CAPITAL R}"),
        (r"$\text{5\% if a<b}+c$", "5%ifa<b+c"),
        (r"$\displaystyle \text{for $x$ large}$", "forxlarge"),
        ("$\\displaystyle a\n\n+b$", "a+b"),
        (r"\(x^2\) \[y=\alpha\] \[1\]", "x2y=\N{GREEK SMALL LETTER ALPHA}[1]"),
    ],
)
def test_a_formula_reads_as_it_was_meant(source, read):
    assert "".join(text_of(markup.markdown(source)).split()) == read


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        (r"It rose \(by some 40% or more\) today", "by some 40% or more"),
        (r"$a = 40% + 7$", "+7"),
        ("a \\(b\n\n# My heading\n\nc\\) d", "My heading"),
    ],
)
def test_no_words_are_lost_to_what_looks_like_a_formula(source, kept):
    assert kept in text_of(prose(source))


def test_an_estimator_is_shown_in_its_plain_form():
    from sklearn.tree import DecisionTreeClassifier

    page = code(outputs=(Output("html", DecisionTreeClassifier(max_depth=3)._repr_html_()),))
    assert "<pre>DecisionTreeClassifier(max_depth=3)</pre></div>" in page


def test_a_log_keeps_both_ends_without_colours_or_redrawn_lines():
    log = "\x1b[31mfirst\x1b[0m\n" + "epoch\n" * 100_000 + "10%\r100%\r\n"
    page = code(outputs=(Output("stdout", log),))
    assert "\nfirst\nepoch" in page
    assert "epoch\n100%</pre>" in page
    assert len(page) < 3_000


def test_huge_cells_are_cut_with_a_notice():
    cell = {"kind": "code", "source": "x = 1\n" * 100_000}
    page = notebook_html(transcript(*[cell] * 100), "en")
    assert len(page) < 8_000_000
    assert "Too long to show in full" in page


def test_markup_that_would_multiply_is_shown_as_text():
    source = "".join(f"<b x={n}>" for n in range(500)) + "<p>x" * 2_000
    assert len(prose(source)) < 3 * len(source)


@pytest.mark.parametrize(
    "source",
    ["if a<b and c>d", "a List<int> here", "<my answer>", "the <title> tag", "<script>x</script>"],
)
def test_what_only_looks_like_a_tag_stays_text(source):
    assert text_of(markup.markdown(source)).strip() == source


def test_real_tags_in_markdown_still_work():
    source = '<details open><b>a</b><br/><font color="red" size=3>b</font><!-- c --></details>'
    assert markup.markdown(source) == "<details><b>a</b><br>b</details>"


def test_a_large_picture_shows_from_html_and_over_many_lines():
    tag = '<img src="data:image/png;base64,' + "AAAA\n" * 100_000 + '"> after'
    for page in prose(tag), code(outputs=(Output("html", tag),)):
        assert f'{"A" * 400_000}"> after' in page


def test_an_output_that_needs_a_script_or_a_player_says_so():
    for source in "<div></div><script>draw()</script>", "<audio>Your browser is old</audio>":
        page = code(outputs=(Output("html", source),))
        assert "only in Jupyter" in page
        assert "browser" not in page


def test_each_band_of_a_wide_table_names_its_rows_and_columns():
    index = pd.MultiIndex.from_product([["train"], ["a", "b"]])
    columns = pd.MultiIndex.from_product([["height", "weight"], range(12)])
    frame = pd.DataFrame(np.arange(48).reshape(2, 24) + 0.123456, index, columns)
    bands = code(outputs=(Output("html", frame.to_html()),)).split('<table class="band">')[1:]
    read = {}
    for band in bands:
        top, second, *rows = (re.findall("<t[hd]>(.*?)</t", row) for row in band.split("<tr>")[1:])
        for row in rows:
            for name, number, value in list(zip(top, second, row, strict=True))[2:]:
                read[(row[0], row[1]), (name, int(number))] = float(value)
    assert len(bands) == 3
    assert read == pytest.approx({(i, c): frame.loc[i, c] for i in index for c in columns})


@pytest.mark.parametrize("spans", ['colspan="900" rowspan="900"', 'colspan="900"'])
def test_spans_do_not_multiply_a_table(spans):
    source = f"<table><tr><td {spans}>{'x' * 5_000}</table>"
    assert len(code(outputs=(Output("html", source),))) < 2 * len(source)
