"""Reads a teacher's TOML file and reports all that is wrong with it, each with place and fix."""

import difflib
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.messages import Message, Translatable
from autograder.rubric import schema
from autograder.source import is_target
from autograder.tables import Table

Model = TypeVar("Model", bound=BaseModel)


def problem(path: Path, place: str, cause: Translatable | str) -> Message:
    return Message("rubric-problem", place=f"{path}, {place}" if place else path, cause=cause)


def suggestion(word: str, known: Iterable[str]) -> Message | str:
    close = difflib.get_close_matches(word, list(known), n=1, cutoff=0.7)
    return Message("rubric-did-you-mean", name=close[0]) if close else ""


def read_toml(path: Path, model: type[Model]) -> Model:
    if not path.is_file():
        raise UserError(Message("rubric-no-file", path=path))
    text = decode_text(path.read_bytes())
    if text is None:
        raise UserError(problem(path, "", Message("rubric-not-text")))
    try:
        data = tomllib.loads(text)
        return model.model_validate(data)
    except tomllib.TOMLDecodeError as error:
        raise UserError(problem(path, "", Message("rubric-not-toml", error=error))) from None
    except ValidationError as error:
        details = error.errors()
        # pydantic also calls a list too short when its items were invalid.
        details = [d for d in details if d["type"] != "too_short" or not d["input"]]
        raise UserError(*(problem(path, _place(d, data), _cause(d)) for d in details)) from None


def _place(detail: ErrorDetails, data: Any) -> str:
    """`check "clean-mae", rtol` for pydantic's `("check", 3, "value", "rtol")`."""
    words: list[str] = []
    steps = detail["loc"]
    for step in steps[:2] + steps[3:] if steps[:1] == ("check",) else steps:
        if isinstance(step, int) and isinstance(data, list):
            data = data[step]
            named = isinstance(data, dict) and "id" in data
            words[-1] += f' "{data["id"]}"' if named else f" {step + 1}"
        else:
            words.append(str(step))
            data = data.get(step) if isinstance(data, dict) else None
    return ", ".join(words)


def _cause(detail: ErrorDetails) -> Message | str:
    key = str(detail["loc"][-1]) if detail["loc"] else ""
    match detail["type"]:
        case "missing" | "literal_error" if key == "format":
            return Message("rubric-format")
        case "missing":
            return Message("rubric-missing-key", key=key)
        case "extra_forbidden":
            tables = list(_tables(Table))
            known = {name for table in tables for name in _keys(table)}
            kinds = [k for t in dict.fromkeys(tables) if key in _keys(t) for k in _kind_of(t)]
            if kinds and detail["loc"][0] == "check" and len(detail["loc"]) == 4:
                return Message("rubric-other-kind", key=key, kinds=kinds)
            return Message("rubric-unknown-key", key=key, suggestion=suggestion(key, known - {key}))
        case "tuple_type":
            return Message("rubric-not-a-list", key=key)
        case "float_parsing" | "float_type" | "finite_number":
            return Message("rubric-not-a-number", key=key)
        case "greater_than_equal":
            return Message("rubric-too-small", key=key, least=f"{detail['ctx']['ge']:g}")
        case "string_pattern_mismatch":
            return Message("rubric-bad-id")
    return detail["msg"].removeprefix("Value error, ")


def _tables(table: type[Table]) -> Iterator[type[Table]]:
    for special in table.__subclasses__():
        yield special
        yield from _tables(special)


def _keys(table: type[Table]) -> set[str]:
    return {field.alias or name for name, field in table.model_fields.items()}


def _kind_of(table: type[Table]) -> tuple[str, ...]:
    field = table.model_fields.get("kind")
    return get_args(field.annotation) if field else ()


def cross_check(rubric: schema.Rubric, path: Path) -> Iterator[Message]:
    """Problems that no single field shows."""
    for check_id, count in Counter(check.id for check in rubric.checks).items():
        if count > 1:
            yield problem(path, f'check "{check_id}"', Message("rubric-repeated-id"))
    for name in rubric.files:
        if ".." in Path(name).parts or Path(name).is_absolute() or not Path(name).parts:
            yield problem(path, "files", Message("rubric-outside", name=name))
        elif not (path.parent / name).exists():
            yield problem(path, "files", Message("rubric-no-file", path=path.parent / name))
    for target in [knob.probe for knob in rubric.knobs] + list(rubric.hidden.variables):
        if not is_target(target):
            yield problem(path, target, Message("rubric-not-assignable"))
