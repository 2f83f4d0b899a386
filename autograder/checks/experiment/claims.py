"""A statement of a record, with what its names and numbers are, and what was said before it."""

from dataclasses import dataclass, field, replace

from propcache import cached_property

from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role
from autograder.checks.experiment.measures import Measures
from autograder.checks.experiment.reading import Reading
from autograder.records.kinds import DIRECTIONS, FOREIGN
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Statement, Value, Way
from autograder.records.words import counted


@dataclass
class Topic:
    """What the record has spoken of so far."""

    last: list[Measure] = field(default_factory=list)
    subject: list[Measure] = field(default_factory=list)
    """Those of `last` that were not just compared with, or mentioned in brackets."""
    cited: list[Measure] = field(default_factory=list)
    """In order, each once."""
    names: list[str] = field(default_factory=list)
    way: Way | None = None
    """The last that was said."""

    def note(self, measures: list[Measure], is_aside: bool) -> None:
        self.subject = self.subject if is_aside else measures or self.subject
        self.last = [*self.last, *measures] if is_aside else measures or self.last
        self.cited = [m for m in self.cited if m not in measures] + list(dict.fromkeys(measures))


@dataclass(frozen=True)
class Claim:
    reading: Reading
    statement: Statement
    following: Statement | None
    topic: Topic

    @property
    def measures(self) -> Measures:
        return self.reading.measures

    @property
    def side(self) -> Side:
        """The run that it speaks of."""
        return self.reading.runs.side.get(self.statement, Side.NEW)

    @property
    def is_cut(self) -> bool:
        """Whether it may go on after a bracket: 比它（6.5）低."""
        return self.following is not None and self.following.opener is K.OPEN

    @cached_property
    def tied(self) -> list[Measure]:
        """The results whose numbers it gives, other than to compare with."""
        return self._tied_in(self.statement)

    def _tied_in(self, statement: Statement) -> list[Measure]:
        results = self.reading.ties.results
        own = (results[v][0] for v in statement.values if v in results and not v.rival)
        return [measure for measure in dict.fromkeys(own) if not measure.is_item]

    @cached_property
    def glossed(self) -> list[Measure]:
        """The results whose numbers follow it, with no subject of their own."""
        after = self.following
        if not after or not after.values:
            return []
        is_led = any(phrase.at < after.values[0].at for phrase in after.phrases)
        is_apart = is_led or after.ways or after.opener in (K.STOP, K.WHEN)
        return self._tied_in(after) if after.opener in (K.OPEN, K.COLON) or not is_apart else []

    @cached_property
    def settings(self) -> list[Value]:
        return [value for value in self.statement.values if value in self.reading.ties.settings]

    @cached_property
    def loose(self) -> list[Value]:
        """Its numbers that are neither the knob's nor a result's."""
        results = self.reading.ties.results
        return [v for v in self.statement.values if v not in results and v not in self.settings]

    @cached_property
    def named(self) -> list[Measure]:
        meant = self.measures.meant(self.statement.names - UNITS)
        return [measure for measure in meant if measure.role is not Role.KNOB]

    @cached_property
    def named_kinds(self) -> set[str]:
        """What it says is measured: the accuracy, where "the tree" only says of what."""
        names = self.statement.names - UNITS
        return {head for m in self.named if not m.is_setting for head in m.heads & names}

    def _in_full(self, way: Way) -> Way:
        """After a rise, "the other way" is no rise."""
        if way.kind is K.OTHERWISE and way.negated and K.MUCH in way.degree:
            return replace(way, kind=K.CHANGED)  # "It hardly stirred"
        if way.kind is not K.OPPOSITE:
            return way
        before = self.topic.way
        is_clear = before and before.kind in DIRECTIONS and not (before.negated or way.negated)
        return Way(way.at, before.kind, True) if before and is_clear else Way(way.at, K.OTHERWISE)

    @cached_property
    def ways(self) -> list[Way]:
        """Its own, or else one that goes without saying."""
        statement, kinds = self.statement, self.statement.kinds
        if statement.ways or self.tied or statement.is_heading:
            return [self._in_full(way) for way in statement.ways]
        end, negated = len(statement.words) - 1, K.NOT in kinds
        is_tally = any(m.is_tally and m.names & statement.names - UNITS - PARTS for m in self.named)
        if (
            is_tally
            and kinds & {K.STILL, K.NOT, K.AT, K.IS, K.WAS}
            and not (self.loose or (K.UNKNOWN in kinds and not negated))
        ):
            return [Way(end, K.FOUND, negated)]  # "No problems"
        if statement.words[0].kind is K.BY and self.loose and (way := self.topic.way):
            return [Way(0, way.kind, way.negated)]  # "… and by 17 for the tree"
        if statement.values:
            return []
        if self.named_kinds & counted() and statement.negated and K.NEW not in kinds:
            return [Way(end, K.FOUND, negated)]  # "No false alarms"
        is_none = statement.negated and kinds & {K.ALL, K.IT} and not statement.names
        if is_none and not kinds & FOREIGN and any(m.heads & counted() for m in self.topic.last):
            return [Way(end, K.FOUND, negated)]  # "One before, and none now"
        if kinds & FOREIGN:
            return []
        if (degree := kinds & {K.MUCH, K.SLIGHTLY}) and K.DEED not in kinds:
            return [Way(end, K.CHANGED, negated, degree)]  # "Only a little"
        if (
            self.named
            and (K.LIKEWISE in kinds or statement.words[-1].kind is K.NOT)
            and (way := self.topic.way)
        ):
            return [Way(end, way.kind, way.negated != negated)]  # "Nor did the mean"
        return []
