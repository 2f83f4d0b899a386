"""Random terms. After each step the folder must show just what a plain record of the steps says."""

import random
import shutil
from itertools import count
from pathlib import Path

import pytest
from term.school import answered

from autograder.store import current_results

STEPS = ("grade", "add", "mark", "mark", "decide", "undo", "redo", "rubric", "roster", "kill")


class Killed(BaseException):
    pass


class Term:
    def __init__(self, school, rng, monkeypatch):
        self.school, self.rng, self.monkeypatch = school, rng, monkeypatch
        self.students, self.points, self.prefix = ["s0", "s1"], 100, ""
        self.actions = []
        self.undone = {"A": [], "B": []}
        school.set_rubric(self.points, written=True)
        school.write({f"class/{s}.ipynb": answered(s) for s in self.students})
        school.grade("class")

    def grade(self):
        self.school.grade(*self.rng.choice([["class"], []]))

    def add(self):
        student = f"s{len(self.students)}"
        self.students.append(student)
        self.school.write({f"mail/{student}.ipynb": answered(student)})
        if self.prefix:
            self._write_roster()
        self._maybe_killed(f"mail/{student}.ipynb", chance=0.4)
        shutil.rmtree("mail")

    def rubric(self):
        self.points = self.rng.choice([20, 50, 100])
        self.school.set_rubric(self.points, written=True)
        self._maybe_killed(chance=0.4)

    def roster(self):
        """Gives everybody a new id."""
        self.prefix += "x"
        self._write_roster()
        self._maybe_killed("--roster", "roster.csv", chance=0.4)

    def kill(self):
        self._maybe_killed("class", chance=1)

    def mark(self):
        self._act("why", lambda teacher, student, value: teacher.mark(student, value))

    def decide(self):
        self._act("bonus", lambda teacher, who, value: teacher.adjust(who, "bonus", str(value)))

    def undo(self):
        author = self.rng.choice("AB")
        self.school.desk(author).post("undo")
        if own := [a for a in self.actions if a["author"] == author and a["stands"]]:
            own[-1]["stands"] = False
            self.undone[author].append(own[-1])

    def redo(self):
        author = self.rng.choice("AB")
        self.school.desk(author).post("redo")
        if self.undone[author]:
            self.undone[author].pop()["stands"] = True

    def expected(self):
        last = {(a["student"], a["what"]): a["value"] for a in self.actions if a["stands"]}
        return {
            self.prefix + s: (self.points, last.get((s, "why")), last.get((s, "bonus"), 0))
            for s in self.students
        }

    def found(self):
        return {
            r.student: (r.checks[0].points, r.checks[1].mark and r.checks[1].points, r.bonus)
            for r in current_results(self.school.out).submissions
        }

    def _act(self, what, send):
        author, student = self.rng.choice("AB"), self.rng.choice(self.students)
        value = self.rng.randint(1, 10)
        send(self.school.desk(author), self.prefix + student, value)
        made = {"author": author, "student": student, "what": what, "value": value}
        self.actions.append(made | {"stands": True})
        self.undone[author].clear()

    def _write_roster(self):
        rows = (f"{self.prefix}{student},{student}\n" for student in self.students)
        self.school.write({"roster.csv": "Student ID,Username\n" + "".join(rows)})

    def _maybe_killed(self, *arguments, chance):
        """From a random write on, no file is put in place. Then the command is run again."""
        if self.rng.random() < chance:
            writes, last, replace = count(), self.rng.randrange(12), Path.replace

            def dying(path, target):
                if next(writes) >= last:
                    raise Killed
                return replace(path, target)

            with self.monkeypatch.context() as patch:
                patch.setattr(Path, "replace", dying)
                try:
                    return self.school.grade(*arguments)
                except Killed:
                    pass
        return self.school.grade(*arguments)


@pytest.mark.parametrize("seed", [0, 1, 2, 11])
def test_no_mark_decision_or_student_is_ever_lost(school, monkeypatch, seed):
    rng = random.Random(seed)
    term, steps = Term(school, rng, monkeypatch), []
    for step in rng.choices(STEPS, k=25):
        steps.append(step)
        getattr(term, step)()
        assert term.found() == term.expected(), steps
