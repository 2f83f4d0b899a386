"""Whether all that a record says about the runs has been accounted for.

Each number must be the knob's, a result's, a distance between them, or one of the lesson's. Each
direction or comparison must be true in some way in which it can be read. What cannot be checked
needs a person.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import zip_longest

from autograder.checks.experiment.claims import Claim, Topic
from autograder.checks.experiment.loose import is_aside, movers_of
from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role
from autograder.checks.experiment.reading import Reading
from autograder.checks.experiment.subjects import subjects_of
from autograder.checks.experiment.truth import holders_of, is_only_change, way_holds
from autograder.records.clauses import Mood
from autograder.records.kinds import (
    DEGREES,
    DIRECTIONS,
    EXTREMES,
    FOREIGN,
    JOINS,
    JUDGEMENTS,
    NOUNS,
    STATES,
    TIMES,
    kind_at,
    skip,
)
from autograder.records.kinds import Kind as K
from autograder.records.statements import OUTCOMES, Statement, Value, Way

_DEEDS = {K.ME, K.DEED}
_AGAIN = {K.STILL, K.LIKEWISE}
_LETTERS = {K.NAME: "n", K.IT: "i", K.NUMBER: "1", K.UNKNOWN: "?", K.FROM: ">", K.TO: ">"}
_INTERJECTION = 4
"""Fewer unknown characters than this, an English word being two, say nothing by themselves."""


class Fault(Enum):
    UNTRUE = auto()
    UNCHECKED = auto()


@dataclass(frozen=True)
class Doubt:
    fault: Fault
    statement: Statement
    value: Value | None = None
    """The number that is of nothing, if that is the fault."""


class Account:
    """Goes through the statements in order, since each may lean on those before it."""

    def __init__(self, reading: Reading) -> None:
        self.doubts: list[Doubt] = []
        self.sized: list[Measure] = []
        """The results of which it is truly said how far they moved, too exactly for a guess."""
        topic, guess = Topic(), None
        for statement, following in zip_longest(reading.statements, reading.statements[1:]):
            if statement.mood is Mood.GUESS:
                guess = statement
                continue
            if guess and K.IT in statement.kinds and not statement.phrases:
                topic.last = topic.last + reading.measures.meant(guess.names)
            claim = Claim(reading, _in_full(statement, guess), following, topic)
            self.doubts += self._doubts(claim)
            _remember(claim)
            guess = None

    def _doubts(self, claim: Claim) -> Iterator[Doubt]:
        statement = claim.statement
        if any(map(claim.reading.runs.is_misplaced, statement.values)) or _names_other_knob(claim):
            yield Doubt(Fault.UNTRUE, statement)
        movers: dict[Way | None, list[Measure]] = {}
        for value in claim.loose:
            moved = movers_of(claim, value)
            movers.setdefault(statement.way_of(value), moved)
            if value.numeral.digits > 1 and not value.numeral.rough:
                self.sized += moved
            if not (moved or is_aside(claim, value)):
                yield Doubt(Fault.UNTRUE, statement, value)
        ways = [way for way in claim.ways if not _is_manner(claim, way) and _reports(claim, way)]
        for way in ways:
            holds = way_holds(claim, way, movers.get(way, []))
            if holds is False:
                yield Doubt(Fault.UNTRUE, statement)
            elif not holds or (
                not is_only_change(claim, way)
                and not movers.get(way)
                and _has_unknown_subject(claim, way)
            ):
                yield Doubt(Fault.UNCHECKED, statement)
        if _is_unread(claim, is_checked=bool(ways) or any(movers.values())):
            yield Doubt(Fault.UNCHECKED, statement)


def _in_full(statement: Statement, guess: Statement | None) -> Statement:
    """After "I expected it to rise", "but it did not" says that it did not rise."""
    kinds, answers = statement.kinds, {K.NOT, K.LIKEWISE}
    if guess and guess.ways and kinds & answers and kinds <= answers | {K.IT, K.BY, K.IS}:
        ways = [replace(way, negated=way.negated != (K.NOT in kinds)) for way in guess.ways]
        return replace(guess, ways=ways, values=[], mood=Mood.REPORT)
    return statement


def _remember(claim: Claim) -> None:
    statement, topic, results = claim.statement, claim.topic, claim.reading.ties.results
    spoken = claim.tied
    if claim.named and not (spoken or claim.settings):
        way = claim.ways[0] if claim.ways else Way(len(statement.words) - 1, K.CHANGED)
        spoken = [m for own in subjects_of(claim, way) for m in own if m.role is not Role.KNOB]
    topic.note(spoken, is_aside=statement.bracketed)
    rivals = [results[v][0] for v in statement.values if v.rival and v in results]
    named = (claim.measures.meant(rival.names - UNITS) for rival in statement.rivals)
    topic.note(rivals or [m for own in named if len(own) == 1 for m in own], is_aside=True)
    if not claim.settings:
        topic.names += [word.name for word in statement.words if word.name]
    if claim.ways:
        topic.way = claim.ways[-1]
    elif statement.names and any(map(statement.goal_of, filter(results.get, statement.values))):
        last = claim.tied[-1:]  # Its arrow says which way it went.
        topic.way = next((Way(0, K.UP if m.new > m.old else K.DOWN) for m in last if m.moved), None)


def _names_other_knob(claim: Claim) -> bool:
    """Whether it puts the change down to a setting that stayed as it was."""
    for value in (value for value in claim.settings if value.is_source):
        phrase = claim.reading.ties.phrases_before(claim.statement, value.at)[0]
        meant = claim.measures.meant(phrase.names - UNITS) if phrase else []
        roles = {measure.role for measure in meant}
        if Role.FIXED in roles and Role.KNOB not in roles:
            return True
    return False


def _is_manner(claim: Claim, way: Way) -> bool:
    """Whether it only helps another word, or a number, to say something."""
    statement, kinds = claim.statement, {other.kind for other in claim.ways}
    if way.kind in STATES:  # "It converged faster", "it reports 1 problem", "I found that"
        heading = (
            claim.glossed
            if claim.following and claim.following.opener is K.COLON and not way.negated
            else []
        )
        is_counted = (
            any(m.is_tally or m.is_duration for m in claim.tied or heading) or kinds & DIRECTIONS
        )
        is_other = claim.named_kinds and not any(m.is_tally for m in claim.named)
        is_verb = way.kind is K.FOUND and way in statement.ways and is_other
        return bool(is_counted or is_verb) or not holders_of(claim, way)
    if way.negated:  # "It did not double" is checked as an amount.
        return any(value.is_distance for value in claim.loose)
    if way.kind is K.CHANGED:  # "I changed it"
        has_subject = claim.named or statement.is_of_all or K.REST in statement.kinds
        is_told = (
            way.degree
            or is_only_change(claim, way)
            or (has_subject and not statement.kinds & _DEEDS)
        )
        return bool(claim.settings or kinds & DIRECTIONS) or not is_told
    if way.kind is K.SAME:  # "It stayed lower"
        others = (other for other in claim.ways if other.kind not in (K.SAME, K.CHANGED))
        return any(other.kind not in STATES or holders_of(claim, other) for other in others)
    if way.kind in EXTREMES:  # "The lowest loss" may be just a name.
        leads = kind_at(statement.words, way.at + 1) in NOUNS | {K.UNKNOWN}
        is_alone = not any(map(claim.measures.siblings, claim.tied + claim.named))
        is_limit = claim.settings and not (
            claim.tied or claim.named_kinds or way.kind in JUDGEMENTS
        )
        return bool(is_limit or (claim.tied and leads)) or (is_alone and bool(claim.tied or leads))
    return False


def _reports(claim: Claim, way: Way) -> bool:
    """A reason is checked only where it plainly says what a result did."""
    kinds = claim.statement.kinds
    if claim.statement.mood is not Mood.EXPLANATION or claim.tied:
        return True
    if (rival := claim.statement.rival_of(way)) and K.OLD in claim.statement.kinds_in(
        rival.at, rival.end
    ):
        return True
    if claim.named_kinds:
        is_past = kind_at(claim.statement.words, way.at + 1) is K.BY  # 掉了
        return is_past or K.UNKNOWN not in kinds
    is_general = len(claim.ways) > 1 or way.kind in (K.CHANGED, K.OTHERWISE)
    return not (is_general or kinds & FOREIGN)


def _has_unknown_subject(claim: Claim, way: Way) -> bool:
    """As in "the pictures got smaller", which may be true of some result only by chance."""
    statement = claim.statement
    is_known = claim.named or claim.tied or claim.glossed or claim.settings
    if is_known or statement.kinds & _DEEDS or statement.names & claim.measures.knob_names:
        return False
    words = enumerate(statement.words[: way.at + 2])
    is_compared = any(rival.names for rival in statement.rivals)
    foreign = {K.UNKNOWN} if is_compared else FOREIGN  # "An hour below the mean"
    return any(word.kind in foreign and not statement.rival_at(at) for at, word in words)


def _is_unread(claim: Claim, is_checked: bool) -> bool:
    """Whether it says something about a run that nothing has checked."""
    statement, kinds, first = claim.statement, claim.statement.kinds, claim.statement.words[0]
    if statement.negated and (claim.tied or (claim.glossed and claim.named and not is_checked)):
        return True
    if claim.tied and not is_checked and _has_unknown_verb(claim):
        return True
    if (claim.tied or is_checked or statement.mood is Mood.REPORT) and claim.measures.lacks(
        statement.names
    ):
        return True
    if claim.ways and statement.mood is not Mood.EXPLANATION and _has_unread_amount(statement):
        return True
    has_two = sum(way.kind in DIRECTIONS for way in claim.ways) > 1  # "The gain is bigger than"
    if (
        statement.rivals
        and statement.mood is not Mood.EXPLANATION
        and not statement.values
        and (has_two or not (is_checked or claim.is_cut))
    ):
        return True
    if statement.mood is Mood.EXPLANATION:
        return bool(claim.named_kinds) and K.ALL in kinds and not (is_checked or statement.values)
    is_sweeping = K.ALL in kinds and statement.names - {"rows"} and K.ME not in kinds
    is_of_guess = K.AGREES in kinds and not _is_likened(claim)
    if (kinds & _DEEDS or is_of_guess) and not is_sweeping:
        return False
    is_every = first.kind is K.ALL and first.is_english and not first.size
    if is_every and kind_at(statement.words, 1) in FOREIGN and not claim.ways:
        return True  # "Every shop serves 68"
    if is_checked or claim.settings or claim.tied or claim.glossed or statement.is_heading:
        return False
    if _is_left_open(claim):
        return True
    has_noun = statement.names - claim.measures.knob_names or kinds & {K.TOPIC, K.THING}
    if has_noun and (statement.negated or statement.ways or kinds & {K.ALL, K.SOME, K.STILL}):
        return True
    unknown = sum(1 + word.is_english for word in statement.words if word.kind is K.UNKNOWN)
    is_claim = has_noun or statement.ways or kinds & {K.IT, K.ALL, K.MUCH, K.SLIGHTLY}
    return unknown >= (1 if is_claim else _INTERJECTION)


def _has_unread_amount(statement: Statement) -> bool:
    """As in "it rose by nearly a day"."""
    words = statement.words
    places = (at for at, word in enumerate(words) if word.kind is K.BY and word.is_english)
    follows = {kind_at(words, skip(words, at + 1, {K.ABOUT, K.ONLY})) for at in places}
    return not (follows.isdisjoint({K.TOPIC, K.UNKNOWN, K.LENGTH, K.POINTS}) or statement.rivals)


def _is_likened(claim: Claim) -> bool:
    """Whether "like" brings in another result or the other run, and not a guess."""
    words = claim.statement.words
    at = skip(words, 0, DEGREES | {K.ONLY})
    is_led = kind_at(words, at) is K.AGREES and words[at].is_english
    is_other = kind_at(words, at + 1) in (K.NAME, K.OLD)
    return is_led and is_other and "prediction" not in claim.statement.names


def _is_left_open(claim: Claim) -> bool:
    """ "The spread followed" says something of a result, and we do not know what."""
    statement, kinds = claim.statement, claim.statement.kinds
    is_title = kinds <= NOUNS | JOINS and (kinds & JOINS or statement.ends_line)
    goes_on = claim.following is not None and claim.following.opener is K.COMMA
    is_time = goes_on and kinds & TIMES and kinds <= NOUNS | TIMES  # "After scaling, …"
    if statement.values or is_title or is_time or claim.is_cut:
        return False
    names = statement.names - UNITS - PARTS - claim.measures.knob_names - OUTCOMES
    is_it = statement.words[0].kind is K.IT and statement.opener is K.STOP
    is_last = claim.following is None or claim.following.opener is K.STOP
    trails = is_last and statement.opener is not K.STOP and not statement.ends_line
    return bool(
        is_it
        or (trails and kinds & TIMES == {K.OLD})  # "…, where it was before"
        or (names and not all(m.is_setting for m in claim.named))
        or (statement.names and kinds & _AGAIN)
    )


def _has_unknown_verb(claim: Claim) -> bool:
    """It may give a direction, as in 误差由63锐挫至92, or a rank: "it pips the clean model's 3.2".

    A single character after a number is its unit.
    """
    kinds = "".join(_LETTERS.get(word.kind, " ") for word in claim.statement.words)
    gives_way = not claim.statement.ways and re.search(r"(?:n\?+|1\?{2,})>", kinds)
    return bool(gives_way or re.search(r"(?:^|[in1] *)\?+ *n[n ]*1(?!>)", kinds))
