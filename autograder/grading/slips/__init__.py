"""Small edits of any solution: mistakes that are common in the field, and plain slips."""

from collections import defaultdict
from itertools import chain, zip_longest

from autograder.grading.slips.common import common_edits
from autograder.grading.slips.edits import Edit, edited, work_in
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.rubric.schema import Mistake
from autograder.tables import Text

MAX_MISTAKES = 40
"""Each costs a run of the solution, once a class."""


def common_mistakes(solution: Notebook, starter: Notebook) -> tuple[Mistake, ...]:
    """Those that can be made in this solution. Ids with the same text before the dot say the same.

    Nothing is run, so some of them raise and some change nothing.
    """
    kinds: dict[str, list[Edit]] = defaultdict(list)
    for edit in common_edits(solution, work_in(solution, starter)):
        kinds[edit.kind].append(edit)
    made = []
    for kind, edits in kinds.items():
        # Who misunderstands something makes the mistake everywhere; who slips makes it once.
        choices = [edits] * (len(edits) > 1) + [[edit] for edit in edits]
        made.append([_mistake(kind, n, solution, each) for n, each in enumerate(choices, 1)])
    return tuple(filter(None, chain.from_iterable(zip_longest(*made))))[:MAX_MISTAKES]


def _mistake(kind: str, number: int, solution: Notebook, edits: list[Edit]) -> Mistake:
    def text(key: str) -> Text:
        return Text(en=Message(key).text("en"), zh=Message(key).text("zh"))

    pairs = zip(solution.cells, edited(solution, *edits).cells, strict=True)
    return Mistake(
        id=f"{kind}.{number}",
        title=text(f"mistake-{kind}-title"),
        message=text(f"mistake-{kind}"),
        edits=tuple((old.source, new.source) for old, new in pairs if old.source != new.source),
    )
