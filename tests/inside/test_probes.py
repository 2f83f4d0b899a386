import pytest

from autograder.runs import Ending, Limits, Probe


def test_a_value_is_observed_when_assigned_or_changed_but_not_when_read(run):
    seen = run(
        "y = 0",
        "x = 5",
        "print(x + 1)",
        "x = 5",
        "if y:\n    x = 5",
        "1 / 0\nx = 5",
        "x = 6\n1 / 0",
        "def f():\n    global x\n    x = 7",
        "f()",
        "del x",
        "for x in [7]:\n    pass",
        probes=["x"],
    )
    assert seen.history("x") == {2: 5, 4: 5, 7: 6, 9: 7, 11: 7}


def test_changes_show_through_aliases_views_containers_and_functions(run):
    seen = run(
        "import numpy as np\na = np.zeros(2)\nview, box = a[1:], {'held': a}",
        "view += 1",
        "box['held'][0] = 2",
        "def grow(v):\n    v *= 2",
        "grow(view)",
        probes=["a"],
    )
    assert seen.history("a") == {1: [0, 0], 2: [0, 1], 3: [2, 1], 5: [2, 2]}


def test_a_table_edited_in_place_is_observed_again(run):
    seen = run(
        "import pandas as pd\ndf = pd.DataFrame({'a': [1, None], 'b': ['x', 'y']}); same = df",
        "same.describe()",
        "same.fillna({'a': 4}, inplace=True)",
        "same.loc[0, 'b'] = 'z'",
        probes=["df['a'].sum()", "df['b'][0]"],
    )
    assert seen.history("df['a'].sum()") == {1: 1, 3: 5}
    assert seen.history("df['b'][0]") == {1: "x", 4: "z"}


def test_every_edit_of_a_table_or_a_history_shows_through_an_alias(run):
    edits = [
        "t.iloc[0, 0] = 7",
        "t.iloc[1, 1] = 'other'",
        "t.iloc[0, 2] = [2]",
        "t.iloc[0, 2].append(3)",
        "t.columns = ['b', 'a', 'c']",
        "t.columns.name = 'heads'",
        "t.index = pd.RangeIndex(1, 3)",
        "t.index.name = 'rows'",
        "t.index = ['x', 'y']",
        "t.rename(index={'x': 'z'}, inplace=True)",
        "t.insert(0, 'c', t.pop('c'))",
        "t['b'] = t['b'].astype(float)",
        "t['a'] = pd.Categorical(['u', 'v'])",
        "t['a'] = t['a'].cat.rename_categories(['u', 'w'])",
        "t.attrs['unit'] = 'cm'",
        "s.name = 'named'",
        "s.iloc[1] = 5",
        "h[0] = np.float64(2)",
        "h.append(np.float64(2))",
    ]
    start = """
        import numpy as np, pandas as pd
        table = t = pd.DataFrame({'a': [1, 2], 'b': ['p', 'q'], 'c': [None, None]})
        series = s = pd.Series([1, 2])
        history = h = [np.float64(1)]
    """
    probe = "repr((table, table.attrs, series, history))"
    assert list(run(start, *edits, probes=[probe]).history(probe)) == [*range(1, len(edits) + 2)]


def test_a_store_into_one_key_is_not_an_assignment_of_another(run):
    seen = run("r = {}", "r['a'] = 1", "r['b'] = 2", "r['a'] = 1", probes=['r["a"]'])
    assert seen.history('r["a"]') == {1: "KeyError", 2: 1, 4: 1}


def test_a_function_is_called_again_only_when_something_it_uses_changed(run):
    seen = run(
        """
        import os
        def f():
            os.environ['CALLS'] = os.environ.get('CALLS', '') + '.'
            return inner()
        """,
        "def inner():\n    return KNOBS['k']\nKNOBS = {'k': 1}",
        "unrelated = KNOBS['k']",
        "alias = KNOBS\nalias['k'] = 2",
        "calls = len(os.environ['CALLS'])",
        probes=["f()", "calls"],
    )
    assert seen.history("f()") == {1: "NameError", 2: 1, 4: 2}
    assert seen["calls"] == 3


def test_the_smallest_edit_of_a_function_is_noticed(run):
    seen = run(
        "f = lambda: [1, 2][-1 + n]\ng = lambda: globals().get('late')\nn = 0",
        "f = lambda: [1, 2][-2 + n]",
        "late = 3",
        probes=["f()", "g()"],
    )
    assert (seen.history("f()"), seen.history("g()")) == ({1: 2, 2: 1}, {1: None, 3: 3})


def test_a_function_that_seeds_itself_gives_what_it_gives_in_a_cell(run):
    seen = run(
        """
        import numpy as np
        from numpy.random import permutation
        from random import random, seed
        def f():
            seed(1); np.random.seed(1)
            return [random(), *permutation(9)]
        own = f()
        """,
        probes=["f()", "own"],
    )
    assert seen["f()"] == seen["own"]


def test_methods_and_decorated_functions_are_followed(run):
    seen = run(
        """
        import functools
        K = 1
        class Base:
            @property
            def k(self):
                return K
        class Model(Base):
            def predict(self):
                return self.k
        model = Model()
        partial = functools.partial(lambda n: n * K, 10)
        def logged(function):
            return lambda: function()
        @logged
        def f():
            return K
        """,
        "K = 2",
        probes=["model.predict()", "partial()", "f()"],
    )
    assert seen.history("model.predict()") == seen.history("f()") == {1: 1, 2: 2}
    assert seen.history("partial()") == {1: 10, 2: 20}


def test_a_probe_leaves_no_trace(run):
    define = """
        import logging, random, warnings, numpy as np, matplotlib.pyplot as plt
        history, count, generator = [], 0, np.random.default_rng(1)
        open('out.txt', 'w').write('mine');
        def f(xs, memo=[]):
            global count, fresh
            count = fresh = count + 1
            history.append(xs.pop()); memo.append(1)
            print('noise'); display('noise'); warnings.warn('noise'); logging.error('noise')
            plt.plot([1]); plt.show(); plt.plot([2])
            random.random(); np.random.rand(); generator.random(); np.random.default_rng()
            with open('out.txt', 'a') as file:
                file.write('!')
            return len(xs), open('out.txt').read()
        """
    report = """
        state = [history, count, 'fresh' in globals(), f.__defaults__, open('out.txt').read(),
                 random.random(), np.random.rand(), generator.random(),
                 np.random.default_rng().random(), plt.get_fignums(), sorted(globals())]
        """
    probes = [Probe("f(xs)", "xs = [1, 2]"), Probe("[f(xs)]", "xs = [1, 2]")]
    probed = run(define, report, probes=[*probes, "state"], shown=True)
    assert probed["state"] == run(define, report, probes=["state"], shown=True)["state"]
    assert [probed[probes[0].key]] == probed[probes[1].key] == [[1, "mine!"]]
    assert not probed.plots
    assert not any(cell.outputs for cell in probed.cells)


def test_a_global_model_is_not_refitted_by_a_probe(run):
    seen = run(
        """
        from sklearn.linear_model import LinearRegression
        model = LinearRegression().fit([[0], [1]], [0, 1])
        def slope(y):
            return model.fit([[0], [1]], y).coef_[0]
        """,
        "after = model.coef_[0]",
        "model.fit([[0], [1]], [0, 3])",
        probes=["slope([0, 5])", "after", "model.predict([[1]])[0]"],
    )
    assert (seen["slope([0, 5])"], seen["after"]) == pytest.approx((5, 1))
    assert seen.history("model.predict([[1]])[0]") == pytest.approx({1: 1, 3: 3})


def test_reading_a_defaultdict_or_an_iterator_does_not_change_it(run):
    seen = run(
        "import collections\nd = collections.defaultdict(int)\nz = zip('ab', 'cd')",
        "left = [len(d), len(list(z))]",
        probes=["d['k']", "z", "list(z)", "left"],
    )
    assert seen["left"] == [0, 2]


def test_an_endless_function_times_out_until_it_is_rebound(run):
    seen = run(
        """
        K = 1
        def f(n):
            while K:
                try:
                    n += 1
                except Exception:
                    pass
        """,
        "K = 2",
        "def f(n):\n    return n",
        probes=["f(1)", "f(2)", "K"],
        limits=Limits(cell_cpu_s=1),
    )
    assert seen.history("f(1)") == {1: "TimeoutError", 3: 1}
    assert seen.history("f(2)") == {1: "TimeoutError", 3: 2}
    assert seen.history("K") == {1: 1, 2: 2}
    assert {cell.ending for cell in seen.cells} == {Ending.OK}


def test_a_cell_that_runs_away_in_a_probed_function_keeps_its_other_values(run):
    seen = run(
        "x = 1\ndef f():\n    while True: pass\nf()",
        probes=["f()", "x"],
        limits=Limits(cell_cpu_s=0.4),
    )
    assert (seen.cells[0].ending, seen["f()"], seen["x"]) == (Ending.CPU_LIMIT, "TimeoutError", 1)


def test_a_file_probe_follows_what_the_notebook_writes(run):
    probe = 'pd.read_csv("submission.csv")["cases"].sum()'
    seen = run(
        "import pandas",
        "pandas.DataFrame({'cases': [1, 2]}).to_csv('submission.csv')",
        "file = open('submission.csv', 'a')\nfile.write('2,4\\n')",
        "file.close()",
        "pandas.DataFrame({'cases': [9]}).to_csv('/content/drive/MyDrive/submission.csv')",
        probes=[probe],
    )
    assert seen.history(probe) == {2: 3, 4: 7, 5: 9}


def test_scopes_of_a_probe(run):
    inputs = Probe("[f(x) for x in X] + [(lambda: k)(), np.size(X)]", "X = [1, 2]")
    probes = ["max", "min", "sum(xs)", "float(sum)", "isinstance(xs, list)", "list(map(abs, xs))"]
    seen = run(
        "xs = [1, -2]\nmax = sum = list = np = X = 3\nk = 7\nf = lambda x: x * k",
        probes=[inputs, *probes],
    )
    assert seen[inputs.key] == [7, 14, 7, 2]
    assert [seen.history(probe).get(1) for probe in probes] == [3, None, -1, 3, True, [1, 2]]


def test_inputs_follow_the_seed(run):
    probe = Probe("x", "x = rng.random()")
    first, again, other = (run("pass", probes=[probe], seed=s)[probe.key] for s in (1, 1, 2))
    assert first == again != other


def test_a_function_that_exits_or_prompts_is_a_fault(run):
    seen = run("import sys\nf, g = lambda: sys.exit(), lambda: input()", probes=["f()", "g()"])
    assert (seen["f()"], seen["g()"]) == ("SystemExit", "EOFError")
    assert seen.cells[0].events == ()


def test_names_are_the_notebooks_own(run):
    seen = run("import os\na = 1\ndef f(): pass\n3", "del a\nb = 2", probes=["a", "f()"])
    assert seen.result.names == ("a", "f", "b")
