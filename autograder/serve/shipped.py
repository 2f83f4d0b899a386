"""The assignments that come with the package, for a course to start from."""

import shutil
import sysconfig
from pathlib import Path

from autograder.errors import UserError
from autograder.messages import Message
from autograder.serve.course import Course
from autograder.serve.disk import whole

_PACKAGE = Path(__file__).parents[1]
DEMO = Course(_PACKAGE / "demo")


def shipped() -> dict[str, Course]:
    """The course that holds each, by name; the demo comes last."""
    checkout = _PACKAGE.parent
    # An installed copy lies outside the package, where kernels cannot read its solutions.
    installed = (
        Path(sysconfig.get_path("data", scheme), "autograder-course")
        for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    )
    main = next((root for root in (checkout, *installed) if (root / "reference").is_dir()), None)
    courses = [Course(main), DEMO] if main else [DEMO]
    return {name: course for course in courses for name in course.names()}


def copy_into(course: Course, name: str, source: Course) -> None:
    if course.assignment(name).exists() or course.reference(name).exists():
        raise UserError(Message("serve-assignment-exists", name=name))
    # The assignment exists once its public half does, so that comes last.
    for half in (Course.reference, Course.assignment):
        with whole(half(course, name)) as partial:
            shutil.copytree(half(source, name), partial, ignore=shutil.ignore_patterns("__*__"))
