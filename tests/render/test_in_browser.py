import base64
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import chromium, tab  # noqa: F401
from render.samples import check, classroom, experiment, graded, transcript, ungraded
from store.lookalikes import STARTER, lookalike_class, notebook

from autograder.render import class_page, notebook_html, report_name, student_page
from autograder.results import Change, CheckInfo, ExperimentRow, Mark, Note, Similarity
from autograder.runs import Output
from autograder.similarity import fingerprint, similar_pairs

# ruff: noqa: F811


@pytest.fixture
def canary():
    """A loopback server that no page has reason to call: its address, and the paths asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def payloads(url):
    return [
        "\"'></title></pre></div></section></main><script>alert(1)</script>",
        f'<img src="{url}/img" onerror="alert(2)"><img srcset="{url}/srcset 1x">',
        f'<link rel="stylesheet" href="{url}/css"><style>@import "{url}/import";</style>',
        f'<iframe src="{url}/frame"></iframe><meta http-equiv="refresh" content="0;url={url}/go">',
        f"![a]({url}/markdown) [b](javascript:alert(3)) <a href='data:text/html,x'>c</a>",
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(4)">'
        f'<script>alert(5)</script><image href="{url}/svg"/></svg>',
        r"$\text{<img src=x onerror=alert(6)>} \href{javascript:alert(7)}{x}$",
        f'<table><tr><td><a href="{url}/</td><td><img src=x onerror=alert(9)>">{"<td>1234" * 40}'
        "</table>",
        "<math><mtext><table><mglyph><style><img src=x onerror=alert(8)>",
        '<p id="score" class="score" style="position:fixed;inset:0;background:red">100</p>',
        "<style>#score{display:none}</style><dialog open>100</dialog><plaintext>",
        r"$\style{position:fixed;top:0}{100} \mspace{-9999px} \raise{9999px}{100}$",
    ]


def filled_with(text, student):
    mark = Mark(points=0, comment=text, stale=True)
    return graded(
        student,
        check("a", "failed", message=text, hint=text, answer=text, title=text),
        check("b", "review", message=f"`{text}`"),
        check("c", "failed", manual=True, answer=text, mark=mark),
        name=text,
        file=text,
        notes=(Note(message=text, level="problem"), Note(message=text, audience="teacher")),
        experiment=experiment(1, 2, knob=text, prediction=text, record=text),
    )


def without_policy(html):
    """Escaping and sanitising must hold alone: some viewers drop the policy."""
    return re.sub('<meta http-equiv="Content-Security-Policy"[^>]+>', "", html)


def test_a_student_can_neither_run_script_nor_fetch_nor_touch_the_score(tab, canary, tmp_path):
    url, asked = canary
    kinds = "html", "markdown", "svg", "png", "stdout", "traceback"
    cells = []
    for text in payloads(url):
        outputs = tuple(Output(kind, text) for kind in kinds)
        cells += [
            {"kind": "markdown", "source": text},
            {"kind": "raw", "source": text},
            {"kind": "code", "source": text, "outputs": outputs},
        ]
    result = filled_with("".join(payloads(url)), "s")
    html = student_page(result, classroom(), notebook_html(transcript(*cells), "en"))
    page = tab.show(without_policy(html), tmp_path / "report.html")

    assert (tab.dialogs, tab.outside_requests, asked) == ([], [], [])
    assert (
        page.locator("script, iframe, svg:not(.chart), dialog, body style, [onerror]").count() == 0
    )
    dressed = "[class]:not(.band, .unprinted), [id], [style], [href]:not([href^=http])"
    assert page.locator(f".rich :is({dressed})").count() == 0
    assert page.locator(".notebook > .cell").count() == len(cells)
    assert page.locator("#score b").inner_text() == "0"
    page.locator("#score b").click(timeout=5000)  # Fails if anything lies on top of it.


def test_the_policy_alone_stops_script_and_requests(tab, canary, tmp_path):
    url, asked = canary
    unsanitised = "".join(payloads(url)[:3])
    tab.show(student_page(graded("s", check("a")), classroom(), unsanitised), tmp_path / "a.html")
    assert (tab.dialogs, asked) == ([], [])

    tab.show(unsanitised, tmp_path / "b.html")
    assert tab.dialogs
    assert "/img" in asked


def test_students_text_stays_text_on_the_class_page(tab, canary, tmp_path):
    url, asked = canary
    text = "".join(payloads(url))
    pair = Similarity(students=(text, "b"), score=1, passages=((text, text),))
    results = classroom(
        filled_with(text, text),
        filled_with(text, "b"),
        similar=(pair,),
        unmatched=(Note(message=text),),
    )
    page = tab.show(without_policy(class_page(results)), tmp_path / "index.html")
    assert (tab.dialogs, tab.errors, tab.outside_requests, asked) == ([], [], [], [])
    assert page.locator("main :is(script, img, iframe, style)").count() == 0
    assert page.locator("#roll tbody a").first.text_content() == text


def test_the_table_sorts_searches_and_links(tab, tmp_path):
    scores = {"s10": 9, "s9": 10, "张三 #1": 2.5}
    students = [graded(s, check("a", "partial", points=n)) for s, n in scores.items()]
    results = classroom(ungraded("s1", "not_submitted"), *students)
    page = tab.show(class_page(results), tmp_path / "index.html")
    shown = page.locator("#roll tbody a:visible").all_inner_texts

    page.get_by_role("button", name="Earned").click()
    assert shown() == ["张三 #1", "s10", "s9", "s1"]
    page.get_by_role("button", name="Earned").press("Enter")
    assert shown() == ["s9", "s10", "张三 #1", "s1"]
    page.get_by_role("button", name="Student").click()
    assert shown() == ["s1", "s9", "s10", "张三 #1"]
    page.fill("#search", "Ｓ1 handed")
    assert shown() == ["s1"]
    page.fill("#search", "张")
    assert page.inner_text("#shown") == "1"

    report = tmp_path / "students" / report_name("张三 #1")
    report.parent.mkdir()
    report.write_text(student_page(students[2], results, ""), encoding="utf-8")
    page.click("#roll tbody a:visible")
    assert page.inner_text("#score b") == "2.5"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_long_words_do_not_widen_a_page_on_a_phone(tab, tmp_path, language):
    word = "W" * 300
    results = classroom(filled_with(word, word), filled_with(word, "b"), language=language)
    outputs = Output("stdout", word), Output("html", f"<table><tr>{'<td>12345' * 50}</table>")
    ran = notebook_html(transcript({"kind": "code", "source": word, "outputs": outputs}), "en")
    tab.page.set_viewport_size({"width": 360, "height": 700})
    for html in student_page(results.submissions[0], results, ran), class_page(results):
        page = tab.show(html, tmp_path / "page.html")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_predictions_do_not_scroll_sideways_on_a_phone(tab, tmp_path):
    trials = (
        experiment(value, value / 20, prediction="It will fall a lot. " * 4) for value in (450, 900)
    )
    results = classroom(*(graded(f"s{n}", check("a"), experiment=t) for n, t in enumerate(trials)))
    tab.page.set_viewport_size({"width": 320, "height": 700})
    table = tab.show(class_page(results), tmp_path / "index.html").locator(".predictions")
    assert table.evaluate("box => box.scrollWidth - box.clientWidth") == 0
    assert table.locator("tbody td:last-child").first.bounding_box()["width"] > 240


def test_a_changed_grade_stays_on_one_line_on_a_phone(tab, tmp_path):
    change = Change(student="s", before="48", after="70", reason="judged anew " * 20)
    results = classroom(graded("s", check("a")), changes=(change,))
    tab.page.set_viewport_size({"width": 375, "height": 800})
    page = tab.show(class_page(results), tmp_path / "index.html")
    assert page.locator("#changes b").evaluate("grade => grade.getClientRects().length") == 1


def test_a_search_ignores_accents_and_survives_back(tab, tmp_path):
    names = {"1": "María", "2": "Łukasz Đặng", "3": "Zoë O’Brien-Þórður", "4": "阿依·买买提"}
    results = classroom(*(graded(s, check("a"), name=name) for s, name in names.items()))
    (tmp_path / "students").mkdir()
    (tmp_path / "students/1.html").write_text("report")
    page = tab.show(class_page(results), tmp_path / "index.html")
    for typed, found in {"lukasz dang": "2", "o'brien thordur": "3", "阿依买买提": "4"}.items():
        page.fill("#search", typed)
        assert page.locator("#roll tbody a:visible").all_inner_texts() == [found]
    page.fill("#search", "maria")
    page.click("#roll tbody a:visible")
    page.wait_for_url("**/students/1.html")
    page.go_back()
    assert page.input_value("#search") == "maria"
    assert page.locator("#roll tbody a:visible").all_inner_texts() == ["1"]


def test_an_alike_pair_shows_what_it_shares_however_deep_that_lies(tab, tmp_path):
    students, _ = lookalike_class(20, "en", copies=0)
    copied = STARTER.replace("(", "((").replace(")", ",))").replace("for ", "async for ")
    for student, line in {"s0001": "a = b + {}", "s0002": "del c[{}]"}.items():
        code = "\n".join([*(line.format(n % 2) for n in range(150)), copied])
        students[student] = notebook(code, students[student].cells[2].own_text)
    similar = similar_pairs({student: fingerprint(work) for student, work in students.items()})
    page = tab.show(class_page(classroom(similar=similar)), tmp_path / "index.html")
    for side in page.locator(".passages tbody tr").first.locator("td").all():
        assert side.locator("small").inner_text() == "cell 2"
        assert "".join(side.locator("mark").all_inner_texts()).count("async for") == 8
        assert side.inner_text().count("\n") < 20
    page.set_viewport_size({"width": 375, "height": 800})
    assert side.bounding_box()["width"] > 250


def test_the_class_page_heads_each_column_and_names_what_is_untested(tab, tmp_path):
    flagged = ExperimentRow(label="Flagged lines", before="[38]", after="[]")
    done = experiment(2000, 90, knob="Limit", prediction="It slips through")
    done = done.model_copy(update={"results": (*done.results, flagged)})
    info = CheckInfo(id="a", title="Row count", max_points=10)
    results = classroom(graded("s", check("a"), experiment=done), checks=(info,), untested=("a",))
    page = tab.show(class_page(results), tmp_path / "index.html")
    heads, row = (line.split("\t") for line in page.inner_text(".predictions").strip().split("\n"))
    assert heads == ["Student", "New value", "Flagged lines", "Prediction"]
    assert row == ["s", "2000", "[38] → []", "It slips through"]
    assert "pass them: Row count." in page.inner_text("#untested")
    assert "Nothing needs" not in page.inner_text("#attention")


def test_the_prediction_stands_beside_a_chart_with_the_students_point_on_it(tab, tmp_path):
    done = experiment(900, 45, prediction="It doubles")
    curve = tuple((x, x / 20) for x in (450, 900, 1800, 3600))
    done = done.model_copy(
        update={"results": (done.results[1].model_copy(update={"curve": curve}),)}
    )
    html = student_page(graded("s", check("a"), experiment=done), classroom(), "")
    page = tab.show(html, tmp_path / "report.html")

    def centre(found):
        box = found.bounding_box()
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    assert centre(page.locator(".after")) == centre(page.locator("circle.curve").nth(1))
    said, happened = (part.bounding_box() for part in page.locator(".beside > div").all())
    assert said["y"] == happened["y"]
    assert said["x"] + said["width"] <= happened["x"]


def test_paper_working_shows_and_a_wide_table_fits_the_paper(tab, tmp_path):
    drawing = b'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>'
    picture = f"data:image/svg+xml;base64,{base64.b64encode(drawing).decode()}"
    text = r"![](attachment:手算%201.svg) $$\begin{aligned}abcdef&=b\\&=cdefgh\end{aligned}$$"
    tables = tuple(Output("html", f"<table><tr>{'<td>1234.567' * n}</table>") for n in (14, 30, 90))
    cells = (
        {"kind": "markdown", "source": text, "pictures": (("手算 1.svg", picture),)},
        {"kind": "code", "source": "frame", "outputs": tables},
    )
    page = show_notebook(tab, tmp_path, *cells)
    assert page.evaluate("document.querySelector('.rich img').naturalWidth") == 30
    assert len({round(sign.bounding_box()["x"]) for sign in page.locator("mo").all()}) == 1
    assert page.locator(".rich table:visible").count() == len(tables)
    page.emulate_media(media="print")
    numbers = page.locator(".rich td:visible")
    assert numbers.count() >= 14 + 30 + 90
    assert numbers.evaluate_all("cells => cells.every(cell => cell.offsetHeight < 30)")
    for table in page.locator(".rich table:visible").all():
        box = table.locator("td").last.bounding_box()
        assert box["x"] + box["width"] <= page.locator(".content").last.evaluate(
            "content => content.getBoundingClientRect().right + 0.5"
        )


def show_notebook(tab, tmp_path, *cells):
    tab.page.set_viewport_size({"width": 688, "height": 900})  # A4, less its margins.
    ran = notebook_html(transcript(*cells), "en")
    return tab.show(student_page(graded("s", check("a")), classroom(), ran), tmp_path / "a.html")


def test_a_matrix_in_an_aligned_formula_keeps_its_columns_apart(tab, tmp_path):
    text = r"$$\begin{aligned}A&=\begin{bmatrix}1&2\end{bmatrix}\end{aligned}$$"
    page = show_notebook(tab, tmp_path, {"kind": "markdown", "source": text})
    one, two = (number.bounding_box() for number in page.locator("mn").all())
    assert two["x"] - one["x"] > 2 * one["width"]


def test_a_tall_photo_and_a_printed_table_fit_the_paper(tab, tmp_path):
    photo = '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="3000"/>'
    outputs = Output("svg", photo), Output("stdout", f"{' 1234.567' * 16}\n" * 2)
    page = show_notebook(tab, tmp_path, {"kind": "code", "source": "x", "outputs": outputs})
    page.emulate_media(media="print")
    box = page.locator(".figure").bounding_box()
    assert box["height"] < 1000
    assert box["height"] / box["width"] == pytest.approx(5, rel=0.01)
    assert page.locator("pre.stdout").bounding_box()["height"] < 40


@pytest.mark.parametrize("form", ["$${}$$", r"$\displaystyle {}$"])
def test_a_long_formula_is_printed_whole(tab, tmp_path, form):
    source = form.format("x_{10}+" * 40 + "z")
    page = show_notebook(tab, tmp_path, {"kind": "markdown", "source": source})
    page.emulate_media(media="print")
    assert page.locator("mi").last.bounding_box()["x"] < 688
