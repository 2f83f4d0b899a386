"""A record, cut into statements, with its numbers tied to the runs."""

from autograder.checks.experiment.facts import Facts
from autograder.checks.experiment.measures import Measures
from autograder.checks.experiment.runs import Runs
from autograder.checks.experiment.ties import Ties
from autograder.records.clauses import Mood, clauses_of
from autograder.records.context import settled
from autograder.records.grammar import statement_of
from autograder.records.kinds import Kind as K
from autograder.records.numerals import numerals_in, readable
from autograder.records.statements import Side
from autograder.records.tables import tables_in_words

Span = tuple[int, int]

_MAX_CHARS, _MAX_CLAUSES, _MAX_CLAUSE_WORDS = 4000, 150, 80
"""Reading stops here. A record that is this long needs a person anyway."""


class Reading:
    def __init__(self, record: str, facts: Facts) -> None:
        spread = tables_in_words(record[:_MAX_CHARS])
        self.is_whole = max(len(record), len(spread)) <= _MAX_CHARS
        self.text = record = spread[:_MAX_CHARS]
        self.facts = facts
        self.numerals = numerals_in(record, facts.is_known, facts.knob.spellings)
        self.measures = Measures(facts, self.numerals)

        words = self.measures.vocabulary.read(record, self.numerals, facts.output)
        words = settled(words, self.measures.labels, facts.is_knob)
        clauses = list(clauses_of(words, facts.is_knob))
        short = [c for c in clauses[:_MAX_CLAUSES] if len(c.words) <= _MAX_CLAUSE_WORDS]
        self.is_whole &= len(short) == len(clauses)
        text = readable(record)
        self.statements = [statement_of(clause, text) for clause in short]

        reports = [statement for statement in self.statements if statement.mood is not Mood.GUESS]
        self.ties = Ties(self.measures)
        for statement in reports:
            self.ties.read(statement)
        self.runs = Runs(reports, self.ties)

    @property
    def gives_change(self) -> bool:
        """Whether one statement sets the knob's old value against its new: "8 instead of 3"."""
        for statement in self.statements if len(self.measures.knob) == 1 else ():
            said = [(self.ties.settings.get(value), value.side) for value in statement.values]
            has_new = ({Side.NEW}, Side.NEW) in said or ({Side.NEW}, None) in said
            if has_new and ({Side.OLD}, Side.OLD) in said:
                return True
        return False

    @property
    def swapped_values(self) -> str | None:
        """The words that call the knob's old value the new one, or its new value the old one."""
        said = []
        for statement in self.statements:
            for value in filter(self.ties.settings.get, statement.values):
                if value.is_source and statement.goal_of(value) in self.ties.results:
                    continue  # "900 → 38.6" says what a value gave.
                is_old = K.OLD in value.marks or (K.WAS in value.marks and statement.bracketed)
                side = Side.NEW if K.NEW in value.marks else Side.OLD if is_old else None
                if side := value.side or side:
                    said.append((side in self.ties.settings[value], statement.quoted))
        return said[0][1] if said and not any(right for right, _ in said) else None

    @property
    def other_numerals(self) -> set[Span]:
        """Those that are results, amounts or parts of a name, whatever the knob's values are."""
        own, start = set[Span](), 0
        for statement in self.statements:
            if any(value in self.ties.settings for value in statement.values):
                # The "one" in "one tree instead of ten" is no number to the grammar.
                spelled = (n.span for n in self.numerals if n.text.isalpha())
                own.update(
                    span for span in spelled if start <= span[0] < statement.words[-1].span[1]
                )
            for value in statement.values:
                is_other = value in self.ties.results or (
                    value.is_distance and not value.numeral.percent
                )
                (own.discard if is_other else own.add)(value.numeral.span)
            start = statement.words[-1].span[1]
        return {numeral.span for numeral in self.numerals} - own
