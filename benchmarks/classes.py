"""A synthetic class for any assignment, made from its reference solution.

Every student's code differs. The class uses 20 knob values, a third of it makes one of the known
mistakes, and each record quotes the figures that its notebook really gives.
"""

import random
import re
from dataclasses import replace
from functools import cache
from itertools import count, cycle, islice

import numpy as np

from autograder.checks.written import WrittenCheck
from autograder.grading.running import code_of, request_for
from autograder.notebook import Cell, Notebook
from autograder.runs import Probe
from autograder.values.forms import as_numbers

KNOB_VALUES = 20
WORDS = """数据 模型 误差 训练 测试 结果 明显 变化 因为 所以 参数 样本 说明 不能 用来 评价
    条件 证据 结论 预测 影响 较大 较小 稳定 可靠 观察 比较 之后 之前 发现""".split()  # noqa: SIM905


def notebooks(reference, size, seed=0):
    rng = random.Random(seed)
    solution, rubric = reference.solution, reference.assignment.rubric
    settings = list(islice(_settings(reference), KNOB_VALUES))
    mistakes = cycle(mistake.id for mistake in solution.variants.mistakes)
    probes = tuple(Probe(result.probe) for result in rubric.experiment.results)

    @cache
    def figures(notebook):
        run = reference.runner.run(request_for(code_of(notebook), probes, reference.public))
        values = (as_numbers(seen.value) if (seen := run.last(p)) else None for p in probes)
        return [
            f"{v.flat[0]:.4f}" if v is not None and v.size == 1 and np.isfinite(v).all() else None
            for v in values
        ]

    for number in range(size):
        original = solution.edited((next(mistakes),) if number % 3 == 2 else ())
        name, old, new = settings[number % KNOB_VALUES]
        changed = _substitute(original, "code", rf"^{name} = [\d.]+", f"{name} = {new}")
        pairs = zip(figures(original), figures(changed), strict=True)
        quoted = "，".join(f"从 {a} 变为 {b}" for a, b in pairs if a and b)
        answers = [
            (rubric.experiment.prediction, f"我预测改变 {name} 之后，误差会变大。"),
            (rubric.experiment.evidence, f"{name} 从 {old} 改为 {new}。结果：{quoted}。"),
            *(
                (check, "".join(rng.choices(WORDS, k=(check.min_chars or 30) // 2 + 5)))
                for check in rubric.checks
                if isinstance(check, WrittenCheck)
            ),
        ]
        for slot, text in answers:
            line = rf"^(.{{0,4}}{re.escape(slot.labels[0])}.*?)【[^】]*】"
            changed = _substitute(changed, "markdown", line, rf"\g<1>{text}")
        yield _made_unique(changed, number, rng)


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


def _made_unique(notebook, number, rng):
    chosen = {notebook.code[0], rng.choice(notebook.code)}
    cells = [
        Cell(c.number, c.kind, f"mine_{number} = {rng.random()}\n{c.source}") if c in chosen else c
        for c in notebook.cells
    ]
    return Notebook(tuple(cells))
