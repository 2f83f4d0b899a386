"""Finds the labels of a predict-before-change record, and drafts the experiment around them."""

import re
from dataclasses import dataclass
from typing import Any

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

    def table(self, results: list[str]) -> dict[str, Any]:
        slots = (
            {"labels": [part.strip() for part in _GLOSS.split(label) if part.strip()]}
            for label in self.labels
        )
        quantities = [{"probe": name, "title": name.replace("_", " ")} for name in results]
        return dict(zip(("prediction", "evidence"), slots, strict=True)) | {"results": quantities}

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
                    and other - cell <= 3
                ):
                    return Record((cell, other), (label, evidence))
    return None
