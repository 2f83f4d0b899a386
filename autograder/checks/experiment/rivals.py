"""What a result is compared with: itself before the change, another result, or a number."""

from autograder.checks.experiment.claims import Claim
from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role, preferring
from autograder.checks.experiment.subjects import subjects_of
from autograder.checks.experiment.ways import Pair, number_of
from autograder.records.kinds import FOREIGN, JUDGEMENTS, LIKENESSES, kind_at
from autograder.records.kinds import Kind as K
from autograder.records.statements import Rival, Side, Value, Way

_IN_MIND = 3
"""How many results back "it" may reach."""


def pairs_of(claim: Claim, way: Way, measure: Measure) -> list[Pair]:
    """Each comparison that may be meant. None at all means that it is not clear."""
    statement = claim.statement
    if not (rival := statement.rival_of(way)):
        return _without_rival(claim, way, measure)
    if values := [value for value in statement.values if value.rival is rival]:
        subjects = subjects_of(claim, way)
        if len(subjects) == len(values) > 1:  # "Both are above 0.8 and 50" gives each its own.
            values = [v for v, own in zip(values, subjects, strict=True) if measure in own]
        return [pair for value in values for pair in _against_number(claim, measure, value)]
    return _against_words(claim, way, measure, rival)


def against_all(claim: Claim, way: Way, measure: Measure) -> list[Pair]:
    """The best tree is so among the trees, and on the same rows."""
    if _is_among_runs(claim, way):
        pair = Pair.change(measure)
        return [pair if claim.side is Side.NEW else pair.reversed]
    own = claim.statement.names & measure.names - measure.heads - PARTS
    others = claim.measures.siblings(measure, without=own)
    alike = [m for m in others if m.names & PARTS == measure.names & PARTS]
    return _against(claim, measure, alike or others)


def _is_among_runs(claim: Claim, way: Way) -> bool:
    """ "Its best" and "4 is the better window" set no result against another."""
    statement, knob = claim.statement, claim.measures.knob_names
    is_own = kind_at(statement.words, way.at - 1) is K.IT
    is_of_knob = statement.names and statement.names <= knob and not claim.tied
    return bool(is_own or is_of_knob) and way.kind in JUDGEMENTS


def _against(
    claim: Claim, own: Measure, others: list[Measure], at: Side | None = None
) -> list[Pair]:
    side = claim.side
    return [Pair(own.at(side), other.at(at or side), own) for other in others if other is not own]


def _without_rival(claim: Claim, way: Way, measure: Measure) -> list[Pair]:
    """ "They are the same" and "it is still better" may compare two results."""
    statement, others = claim.statement, claim.measures.siblings(measure)
    if way.kind in (K.CLOSER, K.FURTHER):
        return _against(claim, measure, others if claim.named else claim.topic.cited[-2:])
    if way.kind in LIKENESSES:
        near = [m for subject in subjects_of(claim, way) for m in subject] + claim.tied
        near += claim.glossed + (
            claim.topic.cited[-2:] if statement.values or not claim.named else []
        )
        others = [other for other in others if other in near]
    elif K.STILL not in statement.kinds or claim.tied:
        others = []
    return [Pair.change(measure), *_against(claim, measure, others)]


def _against_words(claim: Claim, way: Way, measure: Measure, rival: Rival) -> list[Pair]:
    statement, measures, topic = claim.statement, claim.measures, claim.topic
    kinds = statement.kinds_in(rival.at + 1, rival.end)
    names = rival.names - UNITS
    is_it = K.IT in kinds and not (names or K.WAS in kinds)
    if named := topic.cited[-_IN_MIND:] if is_it else measures.meant(names):
        if K.ALL in kinds and all(other.is_setting for other in named):
            return []
        is_factor = named == [measure] and any(v.numeral.is_factor for v in statement.values)
        is_own_past = (is_factor and not kinds & FOREIGN) or (measure in named and K.OLD in kinds)
        others = [other for other in named if other is not measure]
        like = [other for other in others if other.heads & measure.heads and not other.is_setting]
        if is_own_past or (not like and any(other.role is Role.KNOB for other in named)):
            return [Pair.change(measure)]
        if not like and way.kind is K.EQUAL and not any(other.moved for other in others):
            return [Pair.change(measure)]  # 代价和斜率一样
        like = preferring(like, measures.siblings(measure)) or (others if len(others) == 1 else [])
        at = Side.OLD if K.OLD in kinds else Side.NEW if K.NEW in kinds else None
        return _against(claim, measure, like, at)
    if K.NEW in kinds:
        return [Pair.change(measure).reversed]
    if kinds & {K.OLD, K.WAS}:
        return [Pair.change(measure)]
    if names or kinds & FOREIGN or kinds == {K.AT}:  # "More late than on time"
        return []
    others = preferring(measures.siblings(measure), topic.cited)  # "It is still ahead"
    others = others if way.kind in JUDGEMENTS else others + topic.last
    return _against(claim, measure, others) or [Pair.change(measure)]


def _against_number(claim: Claim, measure: Measure, value: Value) -> list[Pair]:
    """It is a value of the knob, the result's own old value, or just a number."""
    is_run = value in claim.settings and measure.role is not Role.KNOB
    sides = measure.sides_of(value)
    is_old = sides == {Side.OLD} or (Side.OLD in sides and K.OLD in value.marks)
    if is_run or (is_old and value.numeral.digits > 1):
        return [Pair.change(measure)]
    number = number_of(value)
    if measure.is_share:
        number /= 100 if number > 1 else 1
    elif value.numeral.percent:
        number *= 100
    is_unknown = K.OLD in value.marks and value not in claim.reading.ties.results
    return [] if is_unknown else [Pair(measure.at(claim.side), number, measure)]
