"""Finds the labels of a predict-before-change record, and drafts the experiment around them."""

import re
from dataclasses import dataclass
from typing import Any

from autograder.authoring.draft.answers import Lesson
from autograder.authoring.draft.flow import ancestors
from autograder.messages import Language, Message
from autograder.notebook import Notebook

_LINE = re.compile(
    r"^(?P<lead>[ \t>]*(?:[-*+] |\d[.)] ?|#+ )?[*_]*)(?P<label>[^:：|\n*#`]{2,60}?)"
    r"(?P<end>[*_]*(?:[:：][*_]*|[*_]*$))(?P<answer>.*)$",
    re.MULTILINE,
)
_PREDICTION = re.compile(r"\bprediction\b|\bhypothesis\b|\bi predict\b|预测|猜想", re.IGNORECASE)
_EVIDENCE = re.compile(
    r"\b(?:evidence|change[ds]?|results?|observ\w+|happened)\b|证据|变更|改动|结果|观察",
    re.IGNORECASE,
)
_GLOSS = re.compile(r"[(（]|[)）]|\s/\s")
_PLACEHOLDER = re.compile(r"\s*(?:【.*】|\[.*\]|_+|\.{3}|…+)?\s*")
_MAX_LABEL_WORDS = 8
_MAX_RESULTS = 6
_NEAR_CELLS = 4
_POINTS = {"change": 4, "prediction": 4, "values": 3, "results": 5, "order": 0}


@dataclass(frozen=True)
class Record:
    cells: tuple[int, int]
    labels: tuple[str, str]
    """Of the prediction and of the evidence."""

    def emptied(self, text: str, language: Language) -> str:
        """The text without what the teacher wrote after the labels."""

        def empty(line: re.Match[str]) -> str:
            if line["label"] not in self.labels or _PLACEHOLDER.fullmatch(line["answer"]):
                return line[0]
            blank = Message("draft-blank").text(language)
            return f"{line['lead']}{line['label']}{line['end']} {blank}"

        return _LINE.sub(empty, text)

    def offered(self, knobs: list[str], starter: Notebook) -> list[str]:
        """Those that the text above the record names, or else all."""
        near = (c for c in starter.prose if 0 <= self.cells[1] - c.number <= _NEAR_CELLS)
        words = set(re.findall(r"\w+", " ".join(cell.source for cell in near), re.ASCII))
        return [name for name in knobs if name in words] or knobs

    def table(self, lesson: Lesson, knobs: list[str]) -> dict[str, Any]:
        """Empty if no number that is shown or asked for is made from a knob."""
        asked = {answer.subject for answer in lesson.answers}
        results = {
            name: {"probe": name, "title": name.replace("_", " ")}
            for step in lesson.steps
            for name in step.subjects
            if "number" in step.value(name) and name in step.shown | asked and name not in knobs
            if ancestors([name], lesson.flow) & set(knobs)
        }
        first, second = (
            [p.strip() for p in _GLOSS.split(text) if p.strip()] for text in self.labels
        )
        slots = {"prediction": {"labels": first}, "evidence": {"labels": second}}
        return {**slots, "results": list(results.values())[-_MAX_RESULTS:]} if results else {}

    def checks(self, language: Language) -> list[dict[str, Any]]:
        return [
            {
                "kind": "experiment",
                "title": Message(f"draft-part-{part}").text(language),
                "part": part,
                "points": points,
            }
            for part, points in _POINTS.items()
        ]


def find_record(notebook: Notebook) -> Record | None:
    """A label for a prediction, and soon after it one for what was changed and came out."""
    labels = [
        (cell.number, line["label"])
        for cell in notebook.prose
        for line in _LINE.finditer(cell.source)
        if len(line["label"].split()) <= _MAX_LABEL_WORDS
        if re.search("[:：]", line["end"])
        or ("#" in line["lead"] and re.match("(?i)my |我的|改前", line["label"]))
    ]
    for at, (cell, label) in reversed(list(enumerate(labels))):
        if _PREDICTION.search(label):
            for other, evidence in labels[at + 1 : at + 5]:
                if (
                    _EVIDENCE.search(evidence)
                    and not _PREDICTION.search(evidence)
                    and other - cell < _NEAR_CELLS
                ):
                    return Record((cell, other), (label, evidence))
    return None
