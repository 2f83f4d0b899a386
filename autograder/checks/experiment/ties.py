"""Ties the numbers of a record to the knob and to the results that they are."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role
from autograder.checks.experiment.measures import Measures
from autograder.records.kinds import FOREIGN, TIMES, WAYS, kind_at, skip
from autograder.records.kinds import Kind as K
from autograder.records.numerals import Numeral
from autograder.records.statements import OUTCOMES, PEAK, Names, Phrase, Side, Statement, Value
from autograder.records.words import counted

_CONTRASTS = {K.FROM, K.TO, K.OLD, K.NEW, K.WAS}
_LINKS = {K.COLON, K.IS, K.WAS, K.TO, K.FROM, K.TOPIC, K.OLD, K.NEW, K.CHANGED, K.LENGTH}
_SAYS = WAYS | {K.NUMBER, K.FROM, K.COLON, K.IS, K.WAS, K.STILL, K.MINUS}
"""After a name, these show that something is said of it."""


@dataclass
class Ties:
    """Reads the statements in order, since each may lean on those before it."""

    measures: Measures
    results: dict[Value, list[Measure]] = field(default_factory=dict)
    """What each number may be, the likeliest first."""
    settings: dict[Value, set[Side]] = field(default_factory=dict)
    """The runs in which the knob had each."""
    _owed: list[Measure] = field(default_factory=list)
    """What was named and still waits for its numbers."""
    _is_under_heading: bool = False
    """Then a line for before and a line for after are both owed."""
    _recent: list[Measure] = field(default_factory=list)
    """What the sentence last gave numbers for."""
    _sentence: list[Measure] = field(default_factory=list)
    """All that it gave numbers for."""
    _named: set[str] = field(default_factory=set)
    _last_phrase: Phrase | None = None
    _listed: dict[Statement, Phrase] = field(default_factory=dict)
    """For a statement that names no result, the list before it: "A and B fell, from 3 and 4"."""

    @property
    def given(self) -> set[Measure]:
        """The results whose numbers the record gives."""
        return {own[0] for own in self.results.values()}

    @property
    def has_both_settings(self) -> bool:
        return len(self._sides_given) > 1

    @property
    def _sides_given(self) -> set[Side]:
        return set[Side]().union(*self.settings.values())

    def read(self, statement: Statement) -> None:
        if statement.opener is K.STOP:
            self._recent, self._sentence = [], []
        if statement.names - self.measures.knob_names:
            self._last_phrase = statement.phrases[-1]
        elif self._last_phrase and self._last_phrase.subjects[1:]:
            self._listed[statement] = self._last_phrase
        self._named |= (
            statement.names | statement.names_in(0, len(statement.words))
        ) - self.measures.knob_names
        for value in statement.values:
            if not value.is_distance or self._is_ratio(statement, value):
                self._place(statement, value)
        tied = [m for value in statement.values for m in self.results.get(value, ())]
        self._recent = [*tied, *self._recent] if statement.bracketed else tied or self._recent
        self._sentence += tied
        for rival in statement.rivals:
            self._recent = self._recent + self.measures.meant(rival.names)
        if self._is_under_heading and statement.kinds & TIMES and not statement.phrases:
            return
        self._is_under_heading = statement.kinds <= {K.NAME, K.TOPIC, K.COLON}
        if not all(value.is_distance for value in statement.values):
            self._owed = []
        elif statement.phrases or statement.rivals or statement.opener is K.STOP:
            self._owed = self._announced(statement)

    def _announced(self, statement: Statement) -> list[Measure]:
        """As the MAE is in "the MAE fell, from 90 to 38"."""
        meant = [
            m for phrase in statement.phrases for m in self.measures.meant(phrase.names - UNITS)
        ]
        is_plain = all(m.role is Role.RESULT and not m.is_tally for m in meant)
        is_clear = any(m.heads & statement.names for m in meant) or not statement.kinds & FOREIGN
        return meant if is_plain and is_clear and not statement.rivals else []

    def _is_ratio(self, statement: Statement, value: Value) -> bool:
        """Whether a factor is a result that is one."""
        ratios = (m for m in self.measures.results if "ratio" in m.heads)
        is_moved_by = statement.rivals or value.marks & {K.BY, K.TO} == {K.BY}
        return value.numeral.times and not is_moved_by and any(m.sides_of(value) for m in ratios)

    def _place(self, statement: Statement, value: Value) -> None:
        measures, numeral, knob = self.measures, value.numeral, self.measures.knob
        found = self._fitting(statement, value)
        is_goal = statement.source_of(value) in self.results
        is_knob = measures.facts.is_knob(numeral) and not (
            is_goal or self._counts(statement, value)
        )
        sides = {s for s in Side for m in knob if numeral.equals(m.at(s))}
        if is_knob and sides <= self._sides_given:
            is_knob = self._recalls_setting(statement, value)
        if is_knob and not (found and self._is_result_too(statement, value, found)):
            self.settings[value] = sides
        elif found:
            self.results[value] = found

    def _recalls_setting(self, statement: Statement, value: Value) -> bool:
        """A value that was given before needs a sign of being the knob's, and not a result's."""
        knob_names, is_knob = self.measures.knob_names, self.measures.facts.is_knob
        after = kind_at(statement.words, value.at + 1)
        is_subject = not value.at and after in (K.IS, K.WAS, K.AT, K.STILL)  # "300 is too low"
        if is_subject or after is K.COLON or value.rival or value.marks & {K.AT, K.DEED}:
            return True
        if value.numeral.casual:
            return True
        linked = (p for p in statement.phrases if skip(statement.words, p.end, _LINKS) == value.at)
        for phrase in filter(None, (*linked, statement.unit_of(value))):
            if frozenset() < phrase.names - UNITS <= knob_names:
                return True
        pair = statement.goal_of(value), statement.source_of(value), *value.peers[:2]
        others = (own.numeral for own in pair if own and own.numeral.value != value.numeral.value)
        return not value.peers[2:] and any(map(is_knob, others))

    def _counts(self, statement: Statement, value: Value) -> bool:
        """Beside a depth of 5, "5 leaves" is no value of the knob."""
        measures, unit = self.measures, statement.phrase_after(value.at, {K.TOPIC})
        if statement.counts_outcome(value) and measures.retold and not value.side:
            return True
        if K.TO in value.marks and statement.values == [value] and K.DEED not in statement.kinds:
            meant = measures.meant(statement.names - UNITS)  # "The peaks merged into one"
            return bool(meant) and all(measure.role is Role.RESULT for measure in meant)
        kinds = measures.heads & counted() - measures.knob_names - UNITS
        is_whole = value.numeral.step >= 1 and not (value.side or K.AT in value.marks)
        if not (unit and is_whole) or kind_at(statement.words, unit.end) is K.NUMBER:
            return False
        return unit.names <= kinds | UNITS and bool(unit.names & kinds)

    def _is_result_too(self, statement: Statement, value: Value, found: list[Measure]) -> bool:
        """Beside a depth of 5, "leaves: 5 → 8" are still results."""
        measures, values = self.measures, statement.values
        is_knob, at = measures.facts.is_knob, values.index(value)
        if (goal := statement.goal_of(value)) and not is_knob(goal.numeral):
            return any(m.is_stated(goal, Side.NEW) and m.is_stated(value, Side.OLD) for m in found)
        if K.TO in value.marks and at:
            return values[at - 1] in self.results
        if len(value.peers) > 2 and not all(is_knob(peer.numeral) for peer in value.peers):
            return True
        if any(names := self.names_of(statement, value)):
            is_of_knob = any(m.role is Role.KNOB for own in names for m in measures.meant(own))
            return not (is_of_knob or K.AT in value.marks)
        return self.has_both_settings and bool(self.results) and not value.marks & {K.AT, K.DEED}

    def phrases_before(self, statement: Statement, at: int) -> list[Phrase | None]:
        """The nearest names to the left, and while these may be no subject, the names before."""
        found: list[Phrase | None] = []
        for phrase in reversed([phrase for phrase in statement.phrases if phrase.at < at]):
            found.append(phrase)
            if not self._may_be_aside(statement, phrase):
                return found
        return [*found, None]

    def _may_be_aside(self, statement: Statement, phrase: Phrase) -> bool:
        """Whether it names no result, or only labels a value of the knob, or is a number's unit."""
        measures, names, words = self.measures, phrase.names - UNITS, statement.words
        if not (measures.meant(names) or names & PARTS):
            return True
        own = statement.value_before(phrase)
        after = skip(words, phrase.end, {K.AT, K.FROM, K.TO, K.IS, K.COLON, K.TOPIC})
        beside = (value for value in statement.values if value is own or value.at == after)
        is_of_knob = statement.names_in(phrase.at, phrase.end) - UNITS <= measures.knob_names
        if is_of_knob and any(value in self.settings for value in beside):
            return True
        if not own:
            return False
        if own not in self.results:
            return names <= counted() - OUTCOMES  # 72个里错了22个
        leads = kind_at(words, skip(words, phrase.end, {K.COLON})) is K.NUMBER
        return not leads and (names <= counted() or names <= self.results[own][0].names)

    def names_of(self, statement: Statement, value: Value) -> list[Names]:
        """Each set of names that may be the number's. An empty one is no name at all."""
        if value.rival:
            return [value.rival.names]
        if (listed := self._listed.get(statement)) and len(listed.subjects) == len(value.peers):
            return [listed.names_for(value)]
        phrases = self.phrases_before(statement, value.peers[0].at)
        before = [phrase.names_for(value) if phrase else frozenset() for phrase in phrases]
        if phrases[-1]:
            before = [own for own in before[:-1] if self.measures.meant(own - UNITS)] + before[-1:]
        goal = statement.goal_of(value)  # "0.89 → 0.98 (test accuracy)"
        unit = statement.unit_of(value.peers[-1]) or (goal and statement.unit_of(goal))
        if not unit:
            return before
        with_unit = [names | unit.names_for(value) for names in before]
        following = statement.kinds_in(unit.end, unit.end + 2)
        may_lead = (following & _SAYS and K.VERSUS not in following) or (
            K.ALL in following and len(value.peers) > 1
        )
        return with_unit + before if may_lead or unit.names <= UNITS else with_unit

    def _pools(self, statement: Statement, value: Value) -> Iterator[list[Measure]]:
        """What the number may be of, by the words around it."""
        measures = self.measures
        earlier = statement.values[: statement.values.index(value.peers[0])]
        last = self.results.get(earlier[-1], []) if earlier else []
        if source := statement.source_of(value):
            if last:
                last = last + self._sentence * statement.is_of_all
                yield last + measures.retellings(last)  # "From A to B" is about one result.
                return
            if source in self.settings and (K.FROM in source.marks or value.numeral.digits < 2):
                return  # A wrong value of the knob.
        if K.VERSUS in value.marks:
            yield [other for own in last for other in measures.siblings(own)]
        is_condition = value.marks & {K.AT, K.NEW} or value is not statement.values[-1]
        if (unit := statement.unit_of(value)) and (is_condition or K.NOT in statement.kinds):
            yield [m for m in measures.meant(unit.names) if m.role is Role.FIXED]
        for names in self.names_of(statement, value):
            meant = measures.meant(names - UNITS)
            if value.marks & {K.STILL, K.AT} or statement.kinds & {K.SAME, K.NOT}:
                yield [m for m in meant if m.role is Role.FIXED]
            if all(m.is_setting for m in meant) and not (names & PARTS and names & measures.heads):
                yield self._unnamed(statement, value, names, earlier)
                continue
            if measures.is_open(names):
                continue
            found = self._without_decoys(statement, value, meant + measures.meant(names))
            yield found + measures.retellings(m for m in found if m.heads & names)

    def _unnamed(
        self, statement: Statement, value: Value, names: Names, earlier: list[Value]
    ) -> list[Measure]:
        """What was last spoken of, unless words that we do not know may bring in something else."""
        measures = self.measures
        start = earlier[-1].at + 1 if earlier else 0
        if not (names - UNITS or statement.kinds_in(start, value.at) & FOREIGN):
            is_contrast = value.marks & _CONTRASTS and len(value.peers) == 1 and not value.is_source
            recent = [m for other in earlier for m in self.results.get(other, ())]
            recent += self._sentence if statement.is_of_all else self._recent
            if found := self._owed or (recent if is_contrast else []):
                return found + measures.retellings(found)
        cited = {measure.outcome for measure in self.given}
        retold = [m for m in measures.retold if m.outcome in cited or not (cited and m.outcome)]
        peaks = measures.peaks if PEAK in self._named else []
        pool = (*measures.results, *retold, *peaks)
        found = [m for m in pool if not measures.is_ruled_out(m, names)]
        return self._without_decoys(statement, value, found) if value.numeral.casual else found

    def _without_decoys(
        self, statement: Statement, value: Value, meant: list[Measure]
    ) -> list[Measure]:
        """A name that fits a result that moved means one that did not only if that was named."""
        cited = {measure.outcome for measure in self.given}
        counts = [m for m in meant if m.outcome and m in self.measures.retold]
        if any(m.outcome in cited for m in counts):  # "3 wrong" is of an accuracy that was given.
            meant = [m for m in meant if m not in counts or m.outcome in cited]
        if len(value.peers) > 1 or statement.kinds & {K.STILL, K.SAME, K.EQUAL}:
            return meant
        has_result = any(m.role is Role.RESULT for m in meant)
        moved = [m for m in meant if m.moved and not (has_result and m in counts)]

        def is_named(own: Measure) -> bool:
            return all((own.names - m.names) & self._named for m in moved if m.heads & own.heads)

        return [m for m in meant if m.moved or is_named(m)]

    def _fitting(self, statement: Statement, value: Value) -> list[Measure]:
        """Where two results share a number, the rest of the record tells which is meant."""
        numeral, numerals = value.numeral, self.measures.numerals
        pool = dict.fromkeys(m for pool in self._pools(statement, value) for m in pool)
        found = [m for m in pool if m.role is not Role.KNOB and m.sides_of(value)]
        if statement.counts_outcome(value):
            found = [m for m in found if m.role is not Role.FIXED]
        if any(m.rtol for m in found) and self._is_exact(numeral):  # Then it is no near miss.
            found = [m for m in found if replace(m, rtol=0).sides_of(value)]
        if numeral.digits < 3 or numeral.value == 100:
            found = [m for m in found if self._is_no_accident(statement, value, m)]
        goal = statement.goal_of(value)

        def support(measure: Measure) -> tuple[int, ...]:
            return (
                value.side is None or measure.is_stated(value, value.side),
                goal is not None and measure.is_stated(goal, Side.NEW),
                len(measure.names & statement.names),
                measure in self.given,
                measure.role is Role.RESULT,
                all(any(numeral.states(measure.at(s)) for numeral in numerals) for s in Side),
                max((len(measure.names & m.names) for m in self._recent), default=0),
                measure.moved,
            )

        return sorted(found, key=support, reverse=True) if len(found) > 1 else found

    def _is_exact(self, numeral: Numeral) -> bool:
        numbers = (number for _, number in self.measures.facts.results)
        return numeral.digits > 2 and any(map(numeral.states, numbers))

    def _is_no_accident(self, statement: Statement, value: Value, measure: Measure) -> bool:
        """Some result or other is bound to be near a short number."""
        numeral = value.numeral
        if K.NOT in value.marks and (measure not in self._recent or K.TO in value.marks):
            return False
        names = frozenset[str]().union(*self.names_of(statement, value))
        if measure.is_share and numeral.value > 1 and not numeral.percent:
            is_named = names & measure.names - UNITS - PARTS  # "80" is 0.8 only of what is meant.
            other = statement.goal_of(value) or statement.source_of(value)
            return bool(is_named or (other and measure.sides_of(other))) or measure in self._recent
        is_stray = numeral.percent and not (measure.is_share or names & measure.names)
        if is_stray and self.results and not any(own.numeral.percent for own in self.results):
            return False  # After "6.5 hours", "6%" is something else.
        if value.peers[1:] and numeral.step >= 1 and not names & measure.heads:
            return any(numeral.equals(measure.at(side)) for side in Side)  # Counts: 18/9/9
        if numeral.digits > 1 or numeral.step < 1 or numeral.percent or value.metres:
            return True
        is_counted = measure.heads & names or (measure.is_tally and K.FOUND in statement.kinds)
        if numeral.casual and not (value.marks & _CONTRASTS or value.is_source or is_counted):
            return False
        may_be_rounded = numeral.rough or (names and not numeral.count)
        return bool(may_be_rounded) or any(numeral.equals(measure.at(side)) for side in Side)
