"""What a word of a record can mean. words.toml gives the words of each kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from autograder.records.numerals import Numeral


class Kind(Enum):
    __hash__ = object.__hash__  # Enum hashes its name in Python, and sets of kinds are everywhere.

    NUMBER = auto()
    NAME = auto()
    TOPIC = auto()
    """A word of the lesson that names no result."""
    THING = auto()
    """A part of the run that has no number, such as a plot."""
    UNKNOWN = auto()
    IDLE = auto()
    # Ways.
    UP = auto()
    DOWN = auto()
    BIGGER = auto()
    """Unlike `UP`, it may be said of a negative number that fell."""
    SMALLER = auto()
    ADDS = auto()
    """"Up" before a number, and else a deed."""
    REMOVES = auto()
    GAINED = auto()
    """"Up" of a result, and "better" of a model."""
    LOST = auto()
    BETTER = auto()
    WORSE = auto()
    FASTER = auto()
    SLOWER = auto()
    BEST = auto()
    WORST = auto()
    LOWEST = auto()
    HIGHEST = auto()
    SAME = auto()
    """As before."""
    EQUAL = auto()
    """As before, or as something else."""
    CLOSE = auto()
    CLOSER = auto()
    FURTHER = auto()
    CHANGED = auto()
    FOUND = auto()
    """A list has something in it, or an `assert` tripped."""
    SETTLED = auto()
    UNSTABLE = auto()
    OPPOSITE = auto()
    """To the way before it."""
    OTHERWISE = auto()
    """Some way that we cannot name: "wiser", 变重了."""
    # What goes with a way or with a number.
    NOT = auto()
    MUCH = auto()
    CLEARLY = auto()
    SLIGHTLY = auto()
    ABOUT = auto()
    MOST = auto()
    LEAST = auto()
    EVEN = auto()
    """更, which makes a comparative of whatever follows."""
    MORE = auto()
    """多, which is "up" as a verb and "more than" after a number."""
    LESS = auto()
    """"Down", but after a way it is the opposite of `MOST`."""
    ONLY = auto()
    LIKEWISE = auto()
    MERIT = auto()
    """"Performance", which goes up when an error goes down."""
    MAGNITUDE = auto()
    OLD = auto()
    NEW = auto()
    STILL = auto()
    WAS = auto()
    IS = auto()
    FROM = auto()
    TO = auto()
    BY = auto()
    THAN = auto()
    AS = auto()
    VERSUS = auto()
    FACING = auto()
    """对, which is "versus" between two numbers."""
    AT = auto()
    MINUS = auto()
    PLUS = auto()
    LENGTH = auto()
    POINTS = auto()
    TRUE = auto()
    FALSE = auto()
    # What stands in for a name.
    IT = auto()
    ALL = auto()
    SOME = auto()
    OF = auto()
    REST = auto()
    # What joins or parts clauses.
    AND = auto()
    WITH = auto()
    """和, which is "and" between names, and "as" before 一样."""
    SLASH = auto()
    COLON = auto()
    COMMA = auto()
    BUT = auto()
    WHEN = auto()
    STOP = auto()
    OPEN = auto()
    CLOSE_BRACKET = auto()
    # What marks words as something other than a report.
    BECAUSE = auto()
    SO = auto()
    IF = auto()
    WOULD = auto()
    ACTUALLY = auto()
    GUESS = auto()
    AGREES = auto()
    CAME_TRUE = auto()
    """After a guess, it says all that the guess did."""
    DEED = auto()
    ME = auto()


@dataclass(frozen=True)
class Word:
    kind: Kind
    name: str = ""
    """What a `NAME` names."""
    numeral: Numeral | None = None
    span: tuple[int, int] = (0, 0)
    """Where it stands in the `readable` text."""
    is_english: bool = False
    size: float = 0
    """How many metres a `LENGTH` is, or how many things `ALL` are."""


RISES = {Kind.UP, Kind.BIGGER, Kind.GAINED}
FALLS = {Kind.DOWN, Kind.SMALLER, Kind.LOST}
QUALITIES = {Kind.BETTER, Kind.WORSE, Kind.FASTER, Kind.SLOWER}
DIRECTIONS = RISES | FALLS | QUALITIES
EXTREMES = {Kind.BEST, Kind.WORST, Kind.LOWEST, Kind.HIGHEST}
JUDGEMENTS = {Kind.BETTER, Kind.WORSE, Kind.BEST, Kind.WORST}
STATES = {Kind.FOUND, Kind.SETTLED, Kind.UNSTABLE}
LIKENESSES = {Kind.EQUAL, Kind.CLOSE, Kind.CLOSER, Kind.FURTHER}
WAYS = (
    DIRECTIONS
    | EXTREMES
    | STATES
    | LIKENESSES
    | {Kind.SAME, Kind.CHANGED, Kind.OPPOSITE, Kind.OTHERWISE}
)
DEGREES = {Kind.MUCH, Kind.CLEARLY, Kind.SLIGHTLY, Kind.ABOUT}
RANKS = {Kind.MOST, Kind.LEAST}
"""Of how far a result moved, beside the others."""
TIMES = {Kind.OLD, Kind.NEW}
JOINS = {Kind.AND, Kind.WITH, Kind.SLASH, Kind.COMMA}
NOUNS = {Kind.NAME, Kind.TOPIC, Kind.THING}
FOREIGN = {Kind.TOPIC, Kind.THING, Kind.UNKNOWN}
"""Words that may name something which we have no number for."""


def kind_at(words: Sequence[Word], at: int) -> Kind:
    """Beyond either end there is a full stop."""
    return words[at].kind if 0 <= at < len(words) else Kind.STOP


def skip(words: Sequence[Word], at: int, kinds: set[Kind]) -> int:
    """The first place from here on that holds none of these kinds."""
    while at < len(words) and words[at].kind in kinds:
        at += 1
    return at
