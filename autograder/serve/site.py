"""One course's site: its records, and the work that goes on behind its pages."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.errors import UserError
from autograder.intake.uploads import read_upload
from autograder.messages import Language, Message
from autograder.results import ClassResults
from autograder.serve.appeals import Appeals
from autograder.serve.checks import Checks, checked
from autograder.serve.course import Course
from autograder.serve.database import Database
from autograder.serve.disk import remove_leftovers
from autograder.serve.handins import HandIns
from autograder.serve.jobs import Jobs, Kind
from autograder.serve.marking import Desks
from autograder.serve.people import Member, People, Role
from autograder.serve.postings import Postings
from autograder.store import current_results


class Site:
    def __init__(self, folder: Path, language: Language) -> None:
        self.language = language
        self.course = Course(folder)
        self.course.create()
        self.database = Database(self.course.database)
        self.people = People(self.database)
        self.handins = HandIns(self.course)
        self.appeals = Appeals(self.database)
        self.jobs = Jobs(self.course.root, self.database)
        self.postings = Postings(self.course, self.database, self.jobs)
        self.checks = Checks(self.course.root, language)
        self.desks = Desks(self.course, language)

    def first_teacher(self) -> Member:
        name = Message("serve-role-teacher").text(self.language)
        return next(iter(self.people.all(Role.TEACHER)), None) or self.people.add_staff(
            Role.TEACHER, name
        )

    def is_grading(self, name: str) -> bool:
        job = self.jobs.latest(name).get(Kind.GRADE)
        return bool(job and job.busy)

    def has_grades(self, name: str) -> bool:
        """A first grading that is under way counts: it may have read what is now being changed."""
        return self.is_grading(name) or self.course.results(name) is not None

    def current_results(self, name: str) -> ClassResults:
        """For what leaves the site. A grading that still waits its turn is about to change them."""
        if self.is_grading(name):
            raise UserError(Message("serve-still-grading"))
        return current_results(self.course.reports(name), wait_s=5)

    def grade(self, name: str, *arguments: str | Path, language: Language | None = None) -> None:
        """Without a language, the reports keep theirs."""
        course, posting = self.course, self.postings.get(name)
        command = [course.assignment(name), *arguments, "--out", course.reports(name), "--progress"]
        if language:
            command += ["--lang", language]
        if roster := course.roster():
            command += ["--roster", roster]
        if posting.deadline:
            command += ["--deadline", posting.deadline.isoformat()]
        if posting.deadline or posting.late_percent:
            command += ["--late-penalty", str(posting.late_percent)]
        self.jobs.add(name, Kind.GRADE, command)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Takes up whatever was waiting when the site last stopped."""
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.course.server / "lock", timeout=0))
            except Timeout:
                raise UserError(Message("serve-running", path=self.course.root)) from None
            for folder in ("server", "assignments", "reference"):
                remove_leftovers(self.course.root / folder)
            self.postings.remove_old_packs()
            for worker in (self.checks, self.jobs):
                stack.callback(worker.stop)
                worker.start()
            stack.callback(self.desks.close)
            self._resume_checks()
            yield

    def _resume_checks(self) -> None:
        for posting in self.postings.all():
            for folder in self.handins.newest(posting.name):
                if posting.pack and not checked(folder):
                    with suppress(UserError):  # Its owner's page and grading both report it.
                        self.checks.add(folder, posting.pack, read_upload(folder).arrival.student)
