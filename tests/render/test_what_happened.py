"""Which results stand beside a student's prediction, and which of them is drawn."""

import math
from types import SimpleNamespace

import pytest
from render.samples import graded, row

from autograder.checks.experiment import view
from autograder.checks.experiment.facts import Outcome
from autograder.render import charts
from autograder.results import ExperimentResult, ExperimentRow
from autograder.runs import Observation
from autograder.tables import Quantity
from autograder.values.codec import encode


def rows_shown(monkeypatch, **moves):
    """The rows for results that moved so. The chosen one gets a curve, with no run to make it."""
    monkeypatch.setattr(view, "_curve", lambda *_: ((1, 1),))

    def outcome(name, before, after):
        return Outcome(Quantity(probe=name), *(Observation(1, encode(v)) for v in (before, after)))

    knob = outcome("K", 1, 2)
    turn = SimpleNamespace(knob=knob.quantity, old=knob.old, new=knob.new, changes=[(1, 2)])
    own = [outcome(name, *move) for name, move in moves.items()]
    comparison = SimpleNamespace(turns=[turn], own=own, prediction="", record="")
    return view.view_of(comparison, "not shown", "en").results


@pytest.mark.parametrize(
    "moves",
    [
        {"leaves": (5, 8), "drawn": (0.98, 0.93)},
        {"cost": (47.9, 48.0), "drawn": (491, 47)},
        {"drawn": (47.9, math.inf), "steps": (491, 1)},
        {"drawn": (47.9, math.nan), "steps": (491, 1)},
        {"drawn": (10.5, 30.5), "mean": (-0.03, 0.03)},
    ],
)
def test_the_telling_result_is_drawn(monkeypatch, moves):
    (drawn,) = (row for row in rows_shown(monkeypatch, **moves) if row.curve)
    assert "drawn" in drawn.label.lower()


def test_a_list_of_things_found_is_drawn_by_its_length(monkeypatch):
    results = rows_shown(monkeypatch, weights=([0.5], [0.5]), lines=([38], [*range(20)]))
    drawn, chart = charts.own_chart(ExperimentResult(knob=row("Limit", 350, 200), results=results))
    assert (drawn.before, chart.is_length, results[0].before_number) == ("[38]", True, None)
    assert (chart.start, list(chart.points)) == ((350, 1), [(200, 20)])


def test_a_run_that_diverged_is_not_shown_as_one_that_was_quick():
    cost = ExperimentRow(label="Cost", before="47.9", after="inf", before_number=47.9)
    done = ExperimentResult(knob=row("Rate", 0.01, 3), results=(cost, row("Steps", 491, 1)))
    assert charts.main_results(done)[0] is cost
    assert charts.own_chart(done) is None


def test_the_first_results_that_moved_are_told_with_the_one_that_is_drawn():
    drawn = row("f", 1, 2).model_copy(update={"curve": ((1, 1), (2, 2))})
    results = (row("a", 1, 1), *(row(label, 1, 2) for label in "bcde"), drawn)
    done = ExperimentResult(knob=row("K", 1, 2), results=results)
    assert [row.label for row in charts.main_results(done)] == list("bcdf")


def test_runs_that_diverged_count_in_choosing_the_result_for_the_class():
    steps = row("Steps", 491, 47).model_copy(update={"curve": ((0.01, 491), (0.1, 47))})
    quick = ExperimentResult(knob=row("Rate", 0.01, 0.1), results=(row("Cost", 48, 48), steps))
    results = row("Cost", 48, math.inf), row("Steps", 491, 1)
    diverged = ExperimentResult(knob=row("Rate", 0.01, 3), results=results)
    (picture,) = charts.experiments(graded("s", experiment=e) for e in (quick, diverged, diverged))
    assert picture.outcome == "Cost"


def test_counts_get_whole_ticks():
    assert charts.axis([4, 5]).ticks == [4, 5]
