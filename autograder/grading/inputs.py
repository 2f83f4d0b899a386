"""What a class is graded from: this command's source and options, over what the folder remembers.

The source that is named is read where it lies. Every other is read from the folder's own copy, so
its students stay, and meet the present rubric, whatever has become of the download.
"""

import shutil
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from autograder.errors import UserError
from autograder.grading.options import Options
from autograder.intake import Intake, collect_all
from autograder.intake.copies import copy_download, holds_all_of
from autograder.intake.late import usual_deadline
from autograder.intake.matching import load_roster
from autograder.messages import Message
from autograder.roster import Roster
from autograder.store.layout import Layout, disk_errors
from autograder.store.settings import Given, Settings, name_of

SETTINGS = ("roster", "deadline", "late-penalty", "layouts", "earlier")


class Inputs:
    def __init__(self, source: Path | None, options: Options) -> None:
        self.out = options.out
        self._layout = layout = Layout(options.out)
        self.remembered = Settings.load(layout)
        self._live: dict[Given, Path] = {}
        """What is read where it lies, and copied afterwards."""
        self._inside: tuple[Given, Path] | None = None
        before = self._without(self.remembered or Settings(language="en"), options.forget)
        sources = self._with_source(before.sources, source) if source else before.sources
        if not sources:
            raise UserError(Message("store-no-source", path=layout.root))
        percent = options.late_percent_per_day
        self.settings = before.model_copy(
            update={
                "language": options.language,
                "sources": sources,
                "rosters": self._with_roster(before.rosters, options.roster, sources),
                "layouts": self._named(options.layouts, "/layouts") or before.layouts,
                "earlier": self._named(options.earlier, "/earlier") or before.earlier,
                "deadline": options.deadline or before.deadline,
                "late_percent_per_day": before.late_percent_per_day if percent is None else percent,
            }
        )
        people = [load_roster(self._edited(r)).people for r in self.settings.rosters.values()]
        unique = {person.id.casefold(): person for listed in people for person in listed}
        self.roster = Roster(unique.values()) if unique else None
        self.deadline = self.settings.deadline or usual_deadline(self.roster)

    def hand_ins(self, workspace: Path) -> Intake:
        if self._inside:
            # One notebook of a known folder: the copy as it is, with that file as it is now.
            given, notebook = self._inside
            self._live[given] = staged = workspace / "staged" / given.name
            with disk_errors(workspace):
                copy_download(given.kept(self._layout), staged)
                copy_download(notebook, staged / notebook.name)
        return self._collect(self.settings.sources, workspace / "in")

    def earlier_hand_ins(self, workspace: Path) -> Intake:
        earlier = self.settings.earlier
        return self._collect([earlier], workspace / "earlier") if earlier else Intake(())

    def keep(self, assignment: Path, starter: str) -> None:
        """Makes the folder remember all this. The caller holds its lock."""
        layout = self._layout
        if Settings.load(layout) != self.remembered:
            raise UserError(Message("store-busy", path=layout.root))
        with disk_errors(layout.root):
            for given, path in self._live.items():
                if given in self.settings.given:
                    copy_download(path, given.kept(layout), self._ignored())
            known = {"assignment": Given.of(assignment, layout, ""), "starter": starter}
            self.settings.model_copy(update=known).save(layout)
            wanted = {given.kept(layout).parent for given in self.settings.given}
            for folder in set(layout.given.glob("*/")) - wanted:
                shutil.rmtree(folder, ignore_errors=True)

    def _collect(self, sources: Sequence[Given], workspace: Path) -> Intake:
        paths = {given.label: self._live.get(given) or self._copy(given) for given in sources}
        layouts = self._edited(self.settings.layouts) if self.settings.layouts else None
        return collect_all(paths, workspace, self.roster, layouts, self._ignored())

    def _copy(self, given: Given) -> Path:
        if not given.kept(self._layout).exists():
            raise UserError(Message("store-copy-lost", path=self._layout.root, name=given.label))
        return given.kept(self._layout)

    def _edited(self, given: Given) -> Path:
        """A roster or a table of layouts is the teacher's to edit, so the original comes first."""
        if given not in self._live and (original := given.original(self._layout)):
            self._live[given] = original
        return self._live.get(given) or self._copy(given)

    def _ignored(self) -> list[Path]:
        tables = filter(None, (*self.settings.rosters.values(), self.settings.layouts))
        return [self._layout.root, *map(self._edited, tables)]

    def _named(self, path: Path | None, label: str) -> Given | None:
        if path is None:
            return None
        given = Given.of(path, self._layout, label)
        self._live[given] = path
        return given

    def _without(self, settings: Settings, forgotten: Sequence[str]) -> Settings:
        sources = list(settings.sources)
        for name in set(forgotten) - set(SETTINGS):
            found = self._at(sources, Path(name)) or [s for s in sources if s.label == name]
            if not found:
                known = [*SETTINGS, *(source.label for source in settings.sources)]
                raise UserError(Message("store-not-remembered", name=name, known=known))
            sources.remove(found[0])
        cleared = {
            "roster": ("rosters", {}),
            "late-penalty": ("late_percent_per_day", 0),
        }
        update = dict(cleared.get(name, (name, None)) for name in SETTINGS if name in forgotten)
        return settings.model_copy(update={**update, "sources": tuple(sources)})

    def _at(self, sources: Sequence[Given], path: Path) -> list[Given]:
        return [given for given in sources if path.resolve() in given.places(self._layout)]

    def _with_source(self, sources: Sequence[Given], path: Path) -> tuple[Given, ...]:
        if not path.exists():
            raise UserError(Message("intake-no-source", file=path))
        if path.suffix == ".ipynb" and (around := self._at(sources, path.parent)):
            self._inside = around[0], path
            return tuple(sources)
        same = self._at(sources, path) or list(self._absorbed(sources, path))
        name, taken = name_of(path), {given.label for given in sources if given not in same}
        labels = (f"{name} [{number}]" if number > 1 else name for number in count(1))
        label = same[0].label if same and same[0].name == name else None
        given = self._named(path, label or next(text for text in labels if text not in taken))
        assert given
        others = [other for other in sources if other not in same]
        others.insert(sources.index(same[0]) if same else len(others), given)
        return tuple(others)

    def _absorbed(self, sources: Sequence[Given], path: Path) -> Iterator[Given]:
        """Sources that this one now stands for: a notebook in it, or itself before it was moved."""
        for given in sources:
            original = given.original(self._layout)
            if original is None:
                if holds_all_of(path, given.kept(self._layout)):
                    yield given
            elif original.suffix == ".ipynb" and original.parent == path.resolve():
                yield given

    def _with_roster(
        self, rosters: dict[str, Given], path: Path | None, sources: Sequence[Given]
    ) -> dict[str, Given]:
        """A new roster replaces the old, unless it is another section's, with another download."""
        if path is None:
            return rosters
        new = load_roster(path)

        def is_same_class(given: Given) -> bool:
            if self._at([given], path):
                return True
            old = load_roster(self._edited(given)).people
            shared = sum(bool(new.with_id(p.id) or new.with_name(p.name)) for p in old)
            return 2 * shared >= min(len(old), len(new.people))

        same = [label for label, given in rosters.items() if is_same_class(given)]
        named = [source.label for source in sources if source in self._live]
        own = [*same, *named, sources[0].label][0]
        others = {source.label for source in sources} - {own, *same}
        given = self._named(path, f"/roster/{own}")
        assert given
        return {label: rosters[label] for label in rosters if label in others} | {own: given}
