"""A synthetic class for any assignment, made from its reference solution.

A third of it makes a slip that nobody declared, and one slip in five raises. A tenth is right, but
under names of its own. The class uses 20 knob values, and each record quotes the figures that its
notebook really gives. Every cell that a student writes differs from everyone else's, and a tenth of
the class also edits the starter's first cell.
"""

import ast
import random
import re
from dataclasses import replace
from functools import cache
from itertools import count, cycle, islice

import numpy as np
from renaming import with_other_names

from autograder.checks.written import WrittenCheck
from autograder.grading.running import code_of, names_in, request_for
from autograder.grading.slips.common import common_edits
from autograder.grading.slips.edits import edited, work_in
from autograder.grading.slips.plain import plain_edits
from autograder.runs import Ending, Limits, Probe
from autograder.values.forms import as_numbers

KNOB_VALUES = 20
WORDS = """数据 模型 误差 训练 测试 结果 明显 变化 因为 所以 参数 样本 说明 不能 用来 评价
    条件 证据 结论 预测 影响 较大 较小 稳定 可靠 观察 比较 之后 之前 发现""".split()  # noqa: SIM905


def makes_a_slip(number):
    return number % 3 == 2


def has_own_names(number):
    return number % 30 in (4, 13, 22)


def notebooks(reference, size, seed=0):
    rng = random.Random(seed)
    solution, rubric = reference.solution, reference.assignment.rubric
    settings = cycle(islice(_settings(reference), KNOB_VALUES)) if rubric.experiment else None
    slips = _slips(reference, rng)
    given = {cell.source for cell in reference.assignment.starter.code}
    checked = names_in(probe for check in rubric.checks for probe in check.probes.values())
    for number in range(size):
        notebook = next(slips) if makes_a_slip(number) else solution.notebook
        own = {cell.number for cell in notebook.code if cell.source not in given}
        own |= {notebook.code[0].number} if number % 10 == 7 else set()
        if settings:
            notebook = _with_experiment(notebook, reference, *next(settings))
        for check in rubric.checks:
            if isinstance(check, WrittenCheck):
                words = rng.choices(WORDS, k=(check.min_chars or 30) // 2 + 5)
                notebook = _answered(notebook, check, "".join(words))
        if has_own_names(number):
            notebook = with_other_names(notebook, checked)
        cells = (
            replace(c, source=f"note_{number} = {rng.random()}\n{c.source}")
            if c.number in own
            else c
            for c in notebook.cells
        )
        yield replace(notebook, cells=tuple(cells))


def _slips(reference, rng):
    """Endlessly: four that give a wrong answer, and then a misspelt name."""
    notebook = reference.solution.notebook
    work = work_in(notebook, reference.assignment.starter)
    names = [s for s in work if isinstance(s.node, ast.Name) and isinstance(s.node.ctx, ast.Load)]
    typos = [site.becomes("typo", f"{site.node.id}s") for site in names]
    edits = [*plain_edits(work), *common_edits(notebook, work)]
    probes = tuple(check.subject for check in reference.assignment.rubric.checks if check.subject)

    def outcome(notebook):
        run = _run(reference, notebook, probes)
        return {cell.ending for cell in run.cells}, [run.last(probe) for probe in probes]

    right = outcome(notebook)[1]
    for choices, ending in cycle([(edits, Ending.OK)] * 4 + [(typos, Ending.RAISED)]):
        for edit in rng.sample(choices, len(choices)):
            endings, values = outcome(slipped := edited(notebook, edit))
            if endings | {Ending.OK} == {Ending.OK, ending} and values != right:
                yield slipped
                break


@cache
def _run(reference, notebook, probes):
    request = request_for(code_of(notebook), probes, reference.public)
    return reference.runner.run(replace(request, limits=Limits(cell_cpu_s=2)))


def _with_experiment(original, reference, name, old, new):
    experiment = reference.assignment.rubric.experiment
    probes = tuple(Probe(result.probe) for result in experiment.results)

    def figures(notebook):
        run = _run(reference, notebook, probes)
        values = (as_numbers(seen.value) if (seen := run.last(p)) else None for p in probes)
        return [
            f"{v.flat[0]:.4f}" if v is not None and v.size == 1 and np.isfinite(v).all() else None
            for v in values
        ]

    changed = _substitute(original, "code", rf"^{name} = [\d.]+", f"{name} = {new}")
    pairs = zip(figures(original), figures(changed), strict=True)
    quoted = "，".join(f"从 {a} 变为 {b}" for a, b in pairs if a and b)
    changed = _answered(changed, experiment.prediction, f"我预测改变 {name} 之后，误差会变大。")
    return _answered(changed, experiment.evidence, f"{name} 从 {old} 改为 {new}。结果：{quoted}。")


def _answered(notebook, slot, text):
    line = rf"^(.{{0,4}}{re.escape(slot.labels[0])}.*?)【[^】]*】"
    return _substitute(notebook, "markdown", line, rf"\g<1>{text}")


def _settings(reference):
    knobs = [knob for knob in reference.assignment.rubric.knobs if knob.probe.isidentifier()]
    for step in count(1):
        for knob in knobs:
            old = reference.original_knobs[knob.probe].value
            new = old + step if isinstance(old, int) else round(old * (1 + step / 25), 6)
            if knob.allows(new):
                yield knob.probe, old, new


def _substitute(notebook, kind, pattern, new):
    cells = tuple(
        replace(c, source=re.sub(pattern, new, c.source, count=1, flags=re.M))
        if c.kind == kind
        else c
        for c in notebook.cells
    )
    return replace(notebook, cells=cells)
