"""The kinds of check. Each is one module that holds its schema, its probes and its judge."""

from typing import Annotated

from pydantic import Field

from autograder.checks.experiment import ExperimentCheck
from autograder.checks.figure import FigureCheck
from autograder.checks.leakage import LeakageCheck
from autograder.checks.manual import ManualCheck
from autograder.checks.relation import RelationCheck
from autograder.checks.score import ScoreCheck
from autograder.checks.test import TestCheck
from autograder.checks.threshold import ThresholdCheck
from autograder.checks.value import ValueCheck
from autograder.checks.written import WrittenCheck

AnyCheck = Annotated[
    ValueCheck
    | ThresholdCheck
    | RelationCheck
    | LeakageCheck
    | ScoreCheck
    | FigureCheck
    | TestCheck
    | ManualCheck
    | WrittenCheck
    | ExperimentCheck,
    Field(discriminator="kind"),
]
