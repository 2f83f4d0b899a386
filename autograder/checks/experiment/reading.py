"""Goes through a record's statements in order, since each may lean on those before it."""

from collections.abc import Sequence

from autograder.checks.experiment.claims import Claim, Subject, Tie, side_of
from autograder.checks.experiment.facts import Facts
from autograder.checks.experiment.measures import UNITS, Measures
from autograder.checks.experiment.ties import Numbers
from autograder.records.clauses import clauses_of, tables_in_words
from autograder.records.context import settled
from autograder.records.kinds import Kind as K
from autograder.records.numerals import numerals_in, readable
from autograder.records.statements import COMMA, Side, Statement, Value, statements_of

_MAX_CHARS, _MAX_CLAUSES, _MAX_CLAUSE_WORDS = 4000, 150, 80
"""Reading stops here. A record that is this long needs a person anyway."""

_PARTS = {"train", "test", "validation", "set"}
"""Names that hold only to the end of their sentence."""
_NAMES_IN_MIND = 12


class Reading:
    """Finds the subject of each statement, the run that it speaks of, and what its numbers are."""

    def __init__(self, record: str, facts: Facts) -> None:
        spread = tables_in_words(record[:_MAX_CHARS])
        self.is_whole = max(len(record), len(spread)) <= _MAX_CHARS
        record = spread[:_MAX_CHARS]
        self.facts = facts
        self.numerals = numerals_in(record, facts.is_known)
        self.measures = Measures(facts, self.numerals)
        self.claims: list[Claim] = []
        self.ties: list[Tie] = []
        self._topic: list[Subject] = []
        self._earlier_names: list[str] = []
        self._heading: Subject = []
        """What the last heading named."""
        self._run: Side | None = None
        self._run_lasts = False
        """Whether a heading gave the run, so that it holds beyond its sentence."""
        self._run_is_fresh = False
        """Whether a value of the knob gave the run, and no result has followed yet."""

        words = self.measures.vocabulary.read(record, self.numerals)
        words = settled(words, self.measures.labels, facts.is_knob)
        clauses = list(clauses_of(words, facts.is_knob))
        short = [c for c in clauses[:_MAX_CLAUSES] if len(c.words) <= _MAX_CLAUSE_WORDS]
        self.is_whole &= len(short) == len(clauses)
        outside = None
        for statement in statements_of(short, readable(record), facts.is_knob):
            if statement.bracketed:
                outside = outside or (self._topic, self._run)
            elif outside:
                self._topic, self._run, outside = outside[0] or self._topic, outside[1], None
            self._read(statement)

    @property
    def settings(self) -> list[Value]:
        return [value for claim in self.claims for value in claim.settings]

    def sides_of_setting(self, value: Value) -> set[Side]:
        return {s for s in Side for m in self.measures.knob if value.numeral.equals(m.at(s))}

    def _read(self, statement: Statement) -> None:
        before = self.claims[-1] if self.claims else None
        if statement.opener is K.STOP:
            self._run = self._run if self._run_lasts else None
            if K.ALL in statement.kinds and K.NOT in statement.kinds:
                self._earlier_names = []
            elif before and before.statement.values:
                self._earlier_names = [name for name in self._earlier_names if name not in _PARTS]
        claim = Claim(statement, self._topic, before)
        self._find_subjects(claim)
        numbers = Numbers(self.measures, claim, self.ties, self.narrowed)
        groups = _lists(statement.values)
        for group in groups:
            if group[0].is_denied and not self.facts.is_knob(group[0].numeral):
                claim.denied += group
            elif self._are_settings(claim, group):
                claim.settings += group
                self._note_setting(claim, group, is_last=group is groups[-1])
            else:
                numbers.place(group, self._side_of(claim, group), self._context(statement))
        numbers.find_mover()
        is_gloss = statement.bracketed and self.ties and not statement.values
        claim.side = statement.time or (self.ties[-1].said if is_gloss else None) or self._run
        self._remember(claim)
        if before:
            before.after = claim
        self.claims.append(claim)

    def _find_subjects(self, claim: Claim) -> None:
        measures, statement = self.measures, claim.statement
        names, knob = statement.names, measures.knob_names
        claim.phrases = self._phrases(statement.subjects)
        found = [self.narrowed(measures.subject(phrase)) for phrase in claim.phrases]
        claim.about_knob = bool(names & knob) and names - UNITS <= knob
        claim.is_named = bool(found) and all(found)
        claim.names_a_result = claim.is_named and bool(names & (measures.heads | {"assert", "gap"}))
        claim.subjects = found if claim.is_named else [] if found else self._topic
        if statement.rival:
            claim.rivals = list(map(measures.subject, self._phrases(statement.rival.subjects)))

    def _phrases(self, subjects: Sequence[list[str]]) -> list[list[str]]:
        """In "iris training and test accuracy", each has the first name and the last."""
        fits, phrases = self.measures.fits, list[list[str]]()
        for names in subjects:
            own = [name for name in names if name != COMMA]
            may_merge = names[0] == COMMA or "gap" in subjects[0] + subjects[-1]
            if phrases and may_merge and fits([*phrases[-1], *own]):
                phrases[-1] += own
            else:
                phrases.append(own)
        for phrase in phrases if len(phrases) > 1 else ():
            for name in [*phrases[-1][1:], *phrases[0][:-1], phrases[0][0]]:
                if name not in phrase and fits([*phrase, name]):
                    phrase.append(name)
        return phrases

    def narrowed(self, found: Subject) -> Subject:
        """After "wine: training 1.0", "test" is the wine's."""
        if any(measure.is_retold_count for measure in found):
            tied = {tie.measure.outcome for tie in self.ties}
            return [measure for measure in found if measure.outcome in tied] or found
        narrow = found
        for name in reversed(self._earlier_names[-_NAMES_IN_MIND:]):
            if name not in self.measures.heads:
                heads = {head for m in narrow if name in m.names for head in m.heads}
                narrow = [m for m in narrow if name in m.names or not m.heads & heads]
        is_headed = any(measure in self._heading for measure in narrow)
        if is_headed or any(measure.moved for measure in narrow):
            return narrow
        return narrow + [measure for measure in found if measure.moved]

    def _are_settings(self, claim: Claim, group: list[Value]) -> bool:
        """Beside a depth of 5, "5 leaves" and "leaves: 5 → 8" are still results."""
        measures, value, values = self.measures, group[0], claim.statement.values
        if K.TO in value.marks and claim.ties and claim.ties[-1].value.is_source:
            return False
        if not all(self.facts.is_knob(other.numeral) for other in group):
            return len(group) == 1 and self._is_misstated(claim, values, value)
        is_counted = (set(value.names) - measures.knob_names) & measures.heads
        if is_counted and value.numeral.step >= 1 and measures.fits(value.names):
            return False
        is_labelled = value.label in measures.knob_names and not value.marks & {K.FROM, K.TO}
        if claim.about_knob or is_labelled or value.names or value.marks & {K.AT, K.DEED, K.TOPIC}:
            return True
        if claim.phrases:
            return not claim.statement.names & measures.heads
        said = side_of(value)
        return not (self.ties and said and said not in self.sides_of_setting(value))

    def _is_misstated(self, claim: Claim, values: list[Value], value: Value) -> bool:
        """A wrong value of the knob is judged, and charged, as that alone."""
        if (
            self.ties
            or self.facts.is_result(value.numeral)
            or (claim.is_named and not claim.about_knob)
        ):
            return False
        at = values.index(value)
        partner = (
            values[at + 1] if value.is_source else values[at - 1] if K.TO in value.marks else None
        )
        if partner and not self.settings and self.facts.is_knob(partner.numeral):
            return True
        given = set[Side]().union(*map(self.sides_of_setting, self.settings + claim.settings))
        return bool(value.marks & {K.OLD, K.NEW}) and len(given) < 2

    def _note_setting(self, claim: Claim, group: list[Value], is_last: bool) -> None:
        """One value of the knob says which run is spoken of. Both together speak of neither."""
        value, statement = group[-1], claim.statement
        sides = self.sides_of_setting(value)
        side = sides.pop() if len(sides) == 1 and claim.settings == group else None
        is_condition = statement.opener is K.WHEN and not statement.ways
        ties = claim.ties or (claim.before.ties if claim.before and is_condition else [])
        if ties and side and not (value.is_source or K.FROM in value.marks):  # "38.6 with 900"
            for tie in ties:
                tie.said = side if tie.value is ties[-1].value else tie.said or side
            return
        is_pair = len(group) >= len(self.facts.knob.numbers)
        is_second = self._run_is_fresh and self._run is not side and is_last
        if is_pair or value.marks & {K.FROM, K.NOT} or (is_second and K.AT not in value.marks):
            side = None
        self._run, self._run_is_fresh, self._run_lasts = side, True, True

    def _side_of(self, claim: Claim, group: list[Value]) -> Side | None:
        value, statement = group[0], claim.statement
        if group[-1].is_source and K.TO not in value.marks:
            return Side.OLD
        gives = claim.settings and not claim.ties and K.NEW not in value.marks  # "900 → 38.6"
        if (said := side_of(value)) and not (gives and said is Side.NEW):
            return said
        is_bare = K.WAS in statement.kinds and not (statement.subjects or K.NEW in statement.kinds)
        follows = self.ties and self.ties[-1].said is not Side.OLD and not self._run_is_fresh
        return Side.OLD if is_bare and follows else None  # "38.6 (was 90.6)"

    def _context(self, statement: Statement) -> Side | None:
        """Both runs' numbers may follow "after the change", but only the old ones "before"."""
        return statement.time or (self._run if self._run is Side.OLD else None)

    def _remember(self, claim: Claim) -> None:
        statement = claim.statement
        is_heading = not (claim.ties or claim.amounts)
        if statement.time and not statement.ways and (claim.is_named or is_heading):
            self._run, self._run_lasts = statement.time, is_heading
        elif statement.time is Side.NEW and not statement.bracketed:
            self._run = Side.NEW
        if claim.is_named and not claim.settings:
            self._earlier_names += [name for phrase in claim.phrases for name in phrase]
            self._heading = claim.measures if is_heading and not statement.ways else self._heading
        if claim.ties:
            self._run_is_fresh = False
            if claim.is_named or not claim.subjects or any(v.names for v in statement.values):
                self._topic = [[m] for m in dict.fromkeys(tie.measure for tie in claim.ties)]
            return
        if claim.settings:
            self._topic = self._topic if self.ties and not claim.phrases else []
        elif claim.phrases or claim.is_named:
            self._topic = claim.subjects
        if all(claim.rivals):
            self._topic = [*self._topic, *(r for r in claim.rivals if r not in self._topic)]


def _lists(values: list[Value]) -> list[list[Value]]:
    groups: list[list[Value]] = []
    for value in values:
        if value.is_listed:
            groups[-1].append(value)
        else:
            groups.append([value])
    return groups
