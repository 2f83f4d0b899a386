"""A small table, and lessons on it, for tests that are about one rule each."""

DATA = "zone,x,y\n" + "".join(
    f"{'abc'[n % 3]},{1 + n * 137 % 170 / 10:.2f},{1 + n * 291 % 230 / 10 + n / 100:.2f}\n"
    for n in range(1, 41)
)
FIRST = "import numpy as np, pandas as pd\ndf = pd.read_csv('data/d.csv')"
FILES = {"assignments/lesson/data/d.csv": DATA}


class Tabular:
    """Every notebook of this lesson starts by reading the table."""

    def __init__(self, make_lesson, rubric, *solution, starter=(), files=None, mistakes=None):
        files = FILES | (files or {})
        self.lesson = make_lesson(rubric, [FIRST, *solution], [FIRST, *starter], files, mistakes)
        self.reference = self.lesson.reference

    def grade(self, *cells):
        return self.lesson.grade(FIRST, *cells)

    def checks(self, *cells):
        return self.lesson.checks(FIRST, *cells)

    def statuses(self, *cells):
        return list(self.lesson.statuses(FIRST, *cells).values())

    def losses(self, *cells):
        """The cell of each check that lost points. None may await the teacher."""
        checks = self.checks(*cells).values()
        assert [check.id for check in checks if check.status == "review"] == []
        return {check.id: check.cell for check in checks if check.status.is_failure}


def values(*names, **keys):
    """A rubric with a value check of five points for each name."""
    more = "".join(f", {key} = {value}" for key, value in keys.items())
    lines = (f'{{ id = "{name}", probe = "{name}", points = 5{more} }}' for name in names)
    return f"check = [{', '.join(lines)}]\n"
