"""What the text of a plain solved notebook asks for is checked, fairly, and not handed out."""

import tomllib

import numpy as np
import pytest
from drafts import edited, lost

from autograder.errors import UserError

X = np.random.default_rng(0).uniform(1, 9, 30).round(2).tolist()
START = f"import numpy as np, pandas as pd\nfrom math import *\nx = np.array({X})"
KINDS = [
    START,
    "md:Write the generator `evens`, `clip`, which is 0 from 10 up, and the class `Tally`.",
    "def evens():\n    n = 0\n    while True:\n        yield n\n        n += 2\nnext(evens())",
    "def clip(v):\n    return np.where(v >= 10, 0, v)\nprint(clip(x))",
    "class Tally:\n    total = 0\n    def add(self, n):\n        self.total += n * n",
    "tally = Tally()\ntally.add(3)\nprint('so far', tally.total)",
    "md:Store `chance`, `residue`, `waves`, the distinct `digits`, and a sorted `ranking`.",
    "chance = np.prod(x / 100)\nresidue = (x - x.mean()).sum()\nwaves = np.fft.fft(x)\n"
    "digits = list(set(int(v * 100) for v in x))\nranking = pd.Series(x).sort_values()",
    "md:Save the logarithms in logs.csv.",
    "pd.DataFrame({'log': np.log(x)}).to_csv('logs.csv')",
    "md:What is the median?",
    "print('It is', np.median(x))",
    "md:Write `distinct`, in any order. It refuses an empty list.",
    "def distinct(v):\n    if not v:\n        raise ValueError\n    return list({*v})",
    "print(distinct([8, 1, 8, 3]))\ntry:\n    distinct([])\nexcept ValueError:\n    print('no')",
    "md:Write `banner`, and store an iterator as `lazy`.",
    "def banner(n):\n    print('=' * n)\nbanner(3)\nlazy = iter(x + 1)",
]
NAMES = {"evens", "clip", "Tally", "chance", "residue", "waves", "digits", "ranking"}


@pytest.fixture(scope="module")
def kinds(new):
    return new(KINDS)


def test_each_kind_of_answer_is_checked_or_has_its_reason(kinds):
    made, lesson = kinds
    ids = {check.id for check in lesson.assignment.rubric.checks}
    assert ids == NAMES | {"logs-csv", "answer_1", "banner-test", "distinct", "distinct-test"}
    assert "`lazy` (cell 17). It is an iterator" in made.summary
    starter = (made.folder / "starter.ipynb").read_text("utf-8")
    work = ("yield", "where", "n * n", "prod", "fft", "to_csv", "np.median", "'=' *", "x + 1")
    assert not [text for text in work if text in starter]


def test_other_right_work_passes(kinds):
    cells = edited(
        KINDS,
        ("list(set(", "sorted(set("),
        ("list({*v})", "sorted({*v}, reverse=True)"),
        ("(x - x.mean()).sum()", "0"),
        ("'logs.csv')", "'logs.csv', index=False)"),
        ("print('It is', np.median(x))", "answer_1 = np.median(x)"),
    )
    assert lost(kinds[1], cells) == set()


def test_a_slip_in_each_is_caught(kinds):
    slips = [("n += 2", "n += 1"), (">= 10", "> 10"), ("n * n", "n"), ("np.prod(x / 100)", "0")]
    slips += [("fft(x)", "fft(x).real"), ("sort_values()", "sort_values(ascending=False)")]
    slips += [("np.log(", "np.log2("), ("np.median", "np.mean"), ("'='", "'-'")]
    slips += [("raise ValueError", "return []"), ("list({*v})", "v")]
    ids = {check.id for check in kinds[1].assignment.rubric.checks}
    assert lost(kinds[1], edited(KINDS, *slips)) == ids - {"residue", "digits"}


FUNCTIONS = [
    START,
    "md:Write `share(v, t)`, the share at or above `t`; `loss`, which is linear beyond `d`; "
    "`above`, how many are larger than each; `peak`, the place of the largest; and `tally`.",
    "def share(v, t):\n    return np.mean(v >= t)\n"
    "def loss(v, d=0.5):\n    return np.where(v <= d, v * v, d * v)\n"
    "def above(v):\n    return [int((v > each).sum()) for each in v]\n"
    "def peak(v):\n    return int(np.argmax(v))\n"
    "def tally(text):\n    n = {}\n    for w in text.lower().split():\n"
    "        n[w] = n.get(w, 0) + 1\n    return n",
    "print(share(x, 5.5), loss(x), above(np.unique(x)), peak(x), tally('one red fox'))",
    "md:Make `cube` with a lambda.",
    "cube = lambda n: n**3\nprint(cube(2))",
]


@pytest.fixture(scope="module")
def functions(new):
    return new(FUNCTIONS)[1]


@pytest.mark.parametrize(
    "slips",
    [
        {"share": ("v >= t", "v > t"), "loss": ("v * v", "v"), "tally": (".lower()", "")},
        {"share": (">= t", ">= 5.5"), "loss": ("d * v", "v / 2"), "tally": ("n.get(w, 0)", "0")},
        {
            "above": ("[int((v > each).sum()) for each in v]", "np.argsort(np.argsort(-v))"),
            "cube": ("n**3", "n * 4"),
        },
    ],
)
def test_a_function_is_tried_on_limits_settings_ties_and_other_text(functions, slips):
    assert lost(functions, edited(FUNCTIONS, *slips.values())) == slips.keys()


def test_every_call_is_kept_and_a_promise_about_the_inputs_holds(new):
    cells = [
        "md:Write `bonus`.",
        "def bonus(a, b):\n    return a + b if b == 11 else a",
        "print(bonus(9, 9), bonus(9, 11))",
        "md:Write `total`. Assume that no item is 0.",
        "def total(v):\n    return sum(1 / n for n in v if n != 0)\nprint(total([2, 4, 8]))",
    ]
    made, lesson = new(cells)
    assert "bonus(9, 11)" in (made.folder / "assignment.toml").read_text("utf-8")
    assert lost(lesson, edited(cells, (" if n != 0", ""))) == set()


def test_a_question_is_answered_both_ways_and_unstated_words_are_not_checked(new):
    cells = [
        "md:Write `mirrored`.",
        "def mirrored(s):\n    return s == s[::-1]\nprint(mirrored('rotator'))",
        "md:Write a function that greets someone.",
        "def greet(name):\n    print('Good day,', name)\ngreet('you')",
    ]
    made, lesson = new(cells)
    assert lost(lesson, edited(cells, ("s == s[::-1]", "True"))) == {"mirrored"}
    assert "`greet` (cell 4). It only prints" in made.summary
    assert "Good day" not in (made.folder / "starter.ipynb").read_text("utf-8")


def test_a_tie_may_be_broken_either_way(functions):
    last = ("np.argmax(v)", "len(v) - 1 - np.argmax(v[::-1])")
    assert lost(functions, edited(FUNCTIONS, last)) == set()


ASKED = [
    f"{START}\nimport sqlite3\nt = pd.DataFrame({{'x': x, 'k': list('cab') * 10}})\n"
    "db = sqlite3.connect(':memory:')\nt.to_sql('t', db)",
    "md:We provide this; just run it.",
    "def halved(v):\n    return v / 2\nprint(halved(x))",
    "md:Write a query that counts the rows above 5. Store the count in `n`.",
    "sql = 'SELECT COUNT(*) FROM t WHERE x > 5'\nn = db.execute(sql).fetchone()[0]",
    "md:Read the last word of words.txt into `word`.",
    "word = open('words.txt').read().split()[-1]",
    "md:Store the top three rows, largest first, in `best`. Store `kinds` in any order.",
    "best = t.nlargest(3, 'x')\nkinds = list(dict.fromkeys(t.k))",
    "md:Store `codes`, a number for each kind, and `both`: the count and the product.",
    "codes = {k: n for n, k in enumerate(set(t.k))}\nboth = len(x), np.prod(x / 100)",
    "md:Choose any `columns`, and store their `totals`.",
    "columns = ['x']\ntotals = t[columns].max()",
    "md:Store `broken`.",
    "broken = t.no_longer_there()",
    "md:Save the roots in roots.txt.",
    "np.savetxt('roots.txt', np.sqrt(x))",
    "md:Write the class `Sum`, and `Jar`, which refuses to give more than it has.",
    "class Sum:\n    total = 0\n    def add(self, n):\n        self.total += n\n"
    "class Jar:\n    def take(self, n):\n        if n > 9:\n            raise ValueError",
    "s = Sum()\nfor item in x:\n    s.add(item)\nprint(s.total)",
    "try:\n    Jar().take(10)\nexcept ValueError:\n    print('no')",
    "md:Why?\n\nAnswer: because.",
]


@pytest.fixture(scope="module")
def asked(new):
    return new(ASKED, {"work/words.txt": "first last"})


def test_what_is_asked_for_leaves_the_starter_and_what_is_provided_stays(asked):
    starter = (asked[0].folder / "starter.ipynb").read_text("utf-8")
    assert not [text for text in ("COUNT", "split()", "no_longer") if text in starter]
    assert "v / 2" in starter
    assert "**Answer:**" in starter
    assert "Not checked: cell 15. It fails here (AttributeError" in asked[0].summary


def test_what_the_text_leaves_open_costs_nothing(asked):
    others = [("COUNT(*)", "count(x)"), ("list(dict.fromkeys(", "sorted(set(")]
    others += [("n for n, k", "2 - n for n, k"), ("['x']\n", "['k', 'x']\n")]
    others += [("sqrt(x))", "sqrt(x), fmt='%.7f')"), ("broken = t.no_longer_there()", "")]
    statuses = asked[1].statuses(*edited(ASKED, *others))
    assert {name for name, status in statuses.items() if status != "passed"} == {"answer"}


def test_what_the_text_asks_for_is_checked(asked):
    slips = {
        "n": ("x > 5", "x < 3"),
        "word": ("[-1]", "[0]"),
        "best": ("(3, 'x')", "(3, 'x')[::-1]"),
        "both": ("np.prod(x / 100)", "0"),
        "Sum": ("total += n", "total = n"),
        "Jar-test": ("n > 9", "n > 99"),
    }
    assert lost(asked[1], edited(ASKED, *slips.values())) == slips.keys()


def test_a_module_keeps_its_tools_and_loses_the_work(new):
    module = "%%writefile own.py\ndef rows():\n    return [3, 1, 8]\n"
    module += "def _ends(v):\n    return max(v) - min(v)\ndef spread(v):\n    return _ends(v)"
    made, _ = new(["md:Write `spread`.", module, "import own\nprint(own.spread(own.rows()))"])
    starter = (made.folder / "starter.ipynb").read_text("utf-8")
    assert "[3, 1, 8]" in starter
    assert "max(v)" not in starter


def test_clusters_components_and_a_model(new):
    cells = [
        "import numpy as np\nfrom sklearn import cluster, datasets, decomposition, linear_model\n"
        "X, y = datasets.load_iris(return_X_y=True)",
        "md:Store three clusters' `labels`, two components' `scores`, and a ridge `model`.",
        "md:Store Ward's clusters in `ward`.",
        "labels = cluster.KMeans(3, n_init=10, random_state=0).fit_predict(X)\n"
        "scores = decomposition.PCA(2).fit_transform(X)\nmodel = linear_model.Ridge(50).fit(X, y)\n"
        "ward = cluster.AgglomerativeClustering(3).fit(X).labels_",
    ]
    _, lesson = new(cells)
    others = [("predict(X)", "predict(X)\nlabels = 2 - labels"), ("= decomp", "= -decomp")]
    others += [("ward = ", "ward = 2 - ")]
    assert lost(lesson, edited(cells, *others, ("Ridge(50)", "Ridge()"))) == {"model"}


def test_a_plot_is_checked_if_its_data_can_be_named_and_else_marked(new):
    cells = [f"{START}\nimport matplotlib.pyplot as plt", "md:Plot `x`, with a title."]
    cells += ["plt.plot(x)\nplt.title('x')", "md:Draw a histogram.", "plt.hist(x)"]
    made, lesson = new(cells)
    assert [check.kind for check in lesson.assignment.rubric.checks] == ["figure", "manual"]
    assert "plt.hist" not in (made.folder / "starter.ipynb").read_text("utf-8")
    assert lost(lesson, edited(cells, ("plot(x)", "plot(-x)"))) == {"plot"}


def test_assertions_are_tests_and_one_that_allows_many_answers_decides(new):
    cells = [
        "def area(r):\n    ### START CODE HERE ###\n    return 3 * r * r\n    ### END CODE HERE",
        "got = area(2)\nassert got == 12",
        "md:Choose a `size` whose area is over 100.",
        "size = 2 * 5  # YOUR CODE HERE\nassert area(size) > 100",
    ]
    _, lesson = new(cells)
    assert lost(lesson, edited(cells, ("2 * 5", "7"))) == set()
    assert "area" in lost(lesson, edited(cells, ("3 * r * r", "6 * r")))


def test_a_free_choice_is_held_to_its_assertion(new):
    cells = ["md:Choose any `rate` below 1.", "rate = 0.25", "assert 0 < rate < 1"]
    _, lesson = new(cells)
    assert lost(lesson, edited(cells, ("0.25", "0.5"))) == set()
    assert lost(lesson, edited(cells, ("0.25", "2"))) == {"rate-test"}


def test_a_handouts_stubs_count_as_not_attempted(new):
    cells = [
        START,
        "def middle(v):\n    return v.mean()\nmiddle(x)",
        "md:Store `spread`.",
        "spread = x.std()",
    ]
    handout = edited(cells, ("v.mean()", "v[0]"), ("x.std()", "1.0"))
    made, lesson = new(cells, handout=handout)
    assert "v[0]" in (made.folder / "starter.ipynb").read_text("utf-8")
    assert lesson.statuses(*handout) == {"middle": "missing", "spread": "missing"}


def test_labels_of_a_record_become_an_experiment(new):
    record = "md:Change `RATE`.\n\n**My prediction:** {}\n\n**Change and evidence:** {}"
    cells = [f"{START}\nRATE = 0.5", "md:Store `cost`.", "cost = RATE * x.sum()\nprint(cost)"]
    made, lesson = new([*cells, record.format("It doubles.", "It did.")])
    rubric = tomllib.loads((made.folder / "assignment.toml").read_text("utf-8"))
    assert [result["probe"] for result in rubric["experiment"]["results"]] == ["cost"]
    assert "doubles" not in (made.folder / "starter.ipynb").read_text("utf-8")
    evidence = f"RATE from 0.5 to 2; cost from {sum(X) / 2:.2f} to {sum(X) * 2:.2f}"
    filled = record.format("The cost will rise.", evidence)
    assert set(lesson.statuses(*edited(cells, ("0.5", "2")), filled).values()) == {"passed"}


def test_a_module_that_students_write_is_not_handed_out(new):
    module = "def spread(v):\n    return max(v) - min(v)\n"
    cells = [START, "md:Write `spread` in `own.py`.", "import own\nprint(own.spread(x))"]
    made, lesson = new(cells, {"work/own.py": module})
    assert "max(v)" not in "".join(path.read_text("utf-8") for path in made.folder.iterdir())
    assert lesson.checks(*cells)["spread"].points == 0
    assert lesson.statuses(f"%%writefile own.py\n{module}", *cells) == {"spread": "passed"}


def test_an_uploaded_notebook_gets_no_file_from_outside_its_folder(new):
    with pytest.raises(UserError, match="FileNotFoundError"):
        new(["n = len(open('../canary.txt').read())"], {"canary.txt": "1"}, confined=True)
