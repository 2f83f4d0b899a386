"""The numbers that are neither the knob's nor a result's: amounts, and numbers of the lesson."""

import math
from dataclasses import replace

from autograder.checks.experiment.claims import Claim
from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role
from autograder.checks.experiment.rivals import pairs_of
from autograder.checks.experiment.subjects import Subject, subjects_of
from autograder.checks.experiment.ways import is_amount, number_of
from autograder.records.clauses import Mood
from autograder.records.kinds import DIRECTIONS, FALLS, FOREIGN, NOUNS, TIMES, kind_at, skip
from autograder.records.kinds import Kind as K
from autograder.records.statements import OUTCOMES, Side, Value, Way
from autograder.records.words import counted

_IN_A_ROW = {K.NUMBER, K.SLASH, K.VERSUS, K.LENGTH}
_RARE = 1000
"""From here on, a whole number does not equal one of the lesson's by chance."""


def movers_of(claim: Claim, value: Value) -> list[Measure]:
    """The results that moved, or differ, by this much. Empty if any that are meant did not."""
    statement, measures, numeral = claim.statement, claim.measures, value.numeral
    own = statement.way_of(value)
    way = own or Way(value.at, K.CHANGED)
    is_signed = own or statement.rivals or value.marks & {K.PLUS, K.MINUS}
    is_level = value.marks & {K.FROM, K.TO} or value.rival
    may_be = (is_signed or not statement.phrases) and not is_level
    is_denied = K.NOT in value.marks or way.negated
    if not (value.is_distance or (may_be and not is_denied)):
        return []
    if is_denied:  # "It did not double"
        value = replace(value, bound=K.UP if value.bound is K.DOWN else K.DOWN)
    looks_back = K.OLD in value.marks and not (own or statement.rivals)  # "It was twice as large"
    if numeral.is_factor and (statement.rivals or looks_back) and K.BY not in value.marks:
        value = replace(value, marks=value.marks | {K.TO})  # "Half of what it was"
    is_bare = numeral.times and not (own or statement.rivals)  # "A factor of 2"
    follows_fall = is_bare and claim.topic.way is not None and claim.topic.way.kind in FALLS

    def fits(measure: Measure) -> bool:
        pairs = pairs_of(claim, way, measure)
        if looks_back:
            pairs += [pair.reversed for pair in pairs]
        is_directed = way.kind in DIRECTIONS or measure.role is Role.KNOB
        readings = {is_directed, is_directed or follows_fall}
        return any(is_amount(value, pair, each) for pair in pairs for each in readings)

    found = []
    for subject in _subjects(claim, way, value):
        is_count = not (numeral.is_factor or numeral.percent or K.POINTS in value.marks)
        fitting = list(filter(fits, subject + measures.retellings(subject * is_count)))
        if statement.ways and way.kind is K.CHANGED and numeral.digits > 1:  # "They differ by 1.4"
            fitting = fitting or _gaps_of(claim, value)
        if not fitting:
            return []
        found += fitting
    return found


def _gaps_of(claim: Claim, value: Value) -> list[Measure]:
    """Those of this size, between results that the record has spoken of."""
    spoken = {*claim.topic.cited, *claim.tied, *claim.named}
    gaps = (gap for gap in claim.measures.gaps if spoken.issuperset(gap.ends))
    return [gap for gap in gaps if gap.is_stated(value, claim.side)]


def _subjects(claim: Claim, way: Way, value: Value) -> list[Subject]:
    """An exact amount with no name beside it tells by itself which result it is of."""
    statement, measures, numeral = claim.statement, claim.measures, value.numeral
    subjects = subjects_of(claim, way)
    if (unit := statement.unit_of(value)) and unit.names <= counted() and not subjects[1:]:
        counts = [m for m in measures.meant(statement.names) if m.heads & unit.names]
        # "Training gained one row"
        if counts and statement.names != unit.names and not claim.settings:
            subjects = [counts + [m for subject in subjects for m in subject]]
    if statement.names - UNITS - measures.knob_names or subjects[1:] or claim.glossed:
        return subjects
    own = [measure for subject in subjects for measure in subject]
    if numeral.is_factor:
        return [own]
    own += measures.knob if K.DEED in value.marks else []
    if statement.kinds & FOREIGN and not (K.IT in statement.kinds or statement.rivals):
        return [own + measures.results]
    return [own + claim.topic.cited if numeral.digits > 1 else own]


def is_aside(claim: Claim, value: Value) -> bool:
    """Whether it is given as no result: as a total, a mark to compare with, or a lesson's own."""
    statement, facts, numeral = claim.statement, claim.reading.facts, value.numeral
    is_total = numeral.value in claim.measures.totals and not numeral.is_factor
    is_end = value.side and len(value.peers) == 1
    counts_change = statement.names & OUTCOMES and any(v.is_distance for v in statement.values)
    is_counted = counts_change or any(measure.heads & OUTCOMES for measure in claim.tied)
    if is_total and not is_end and is_counted:
        return True  # The 45 in "5 of 45 wrong".
    if value.is_distance:
        return _is_idle_factor(claim, value)
    is_given = is_total or any(map(numeral.equals, facts.constants))
    if value.rival:
        names = value.rival.names - UNITS
        is_result = any(not measure.is_setting for measure in claim.measures.meant(names))
        is_round = replace(numeral, rough=True).digits < 3
        return not (is_result or K.OLD in value.marks) and (is_round or facts.is_known(numeral))
    if K.NOT in value.marks and not value.is_source:
        return _is_truly_denied(claim, value)
    if _is_misstated_setting(claim, value):
        return True
    if value.side and _is_printed_move(claim, value):
        return True
    if value.side:  # Only as in "it is within 50 to 350".
        is_range = K.IS in statement.kinds and not (claim.named or claim.tied or statement.ways)
        return is_range and is_given and numeral.digits > 1
    if _is_given_as_result(claim, value, is_given):
        return False
    if numeral.casual or (numeral.percent and K.POINTS not in value.marks):
        return not numeral.percent
    if _is_under_wrong_name(claim, value) and not (is_total and claim.tied):
        return False
    if numeral.step >= 1 and not _is_circumstance(claim, value):
        return False
    is_result = numeral.digits > 2 and facts.is_result(numeral)
    return is_given or (facts.is_printed(numeral) and not is_result)


def _is_circumstance(claim: Claim, value: Value) -> bool:
    """Some number of the lesson is bound to equal a whole one, so its place must show what it is.

    It may be a total, what a run was made with, a measurement, or a value of a row that is named.
    """
    facts, words = claim.reading.facts, claim.statement.words
    tied = (claim.reading.ties.results.get(peer) for peer in value.peers)
    is_beside_result = any(own and not own[0].is_setting for own in tied)
    if facts.is_knob(value.numeral) or is_beside_result or set(value.peers) & set(claim.settings):
        return False
    before, after = kind_at(words, value.at - 1), skip(words, value.at + 1, NOUNS | {K.POINTS})
    part_at = value.at - 2 if before is K.OF else after  # "9 of 45", or 45朵里9朵
    part = words[part_at].numeral if 0 <= part_at < len(words) else None
    if value.numeral.value > (part.value if part else math.inf) or (before is K.OF and not part):
        return True
    if value.numeral.value in claim.measures.totals and not value.marks & TIMES:
        return True
    if (before is K.TOPIC or value.peers[1:]) and facts.is_printed(value.numeral):
        return True
    is_distinct = (value.metres or value.numeral.value >= _RARE) and not claim.named_kinds
    return bool(value.marks & {K.AT, K.DEED} or is_distinct)


def _is_under_wrong_name(claim: Claim, value: Value) -> bool:
    """Whether it is some result's number, and the name beside it is another result's."""
    statement, measures = claim.statement, claim.measures
    if value.numeral.digits < 2 or not claim.reading.facts.is_result(value.numeral):
        return False
    nearest = claim.reading.ties.names_of(statement, value)[0] - measures.knob_names
    names = (nearest | statement.names & PARTS) - UNITS
    return any(measure.role is Role.RESULT for measure in measures.meant(names))


def _is_printed_move(claim: Claim, value: Value) -> bool:
    """Whether it is of something that the rubric does not list, and that did move like this."""
    statement, facts = claim.statement, claim.reading.facts
    old, new = statement.source_of(value) or value, statement.goal_of(value) or value
    is_result = not new.numeral.casual and facts.is_result(new.numeral)
    if claim.named_kinds or statement.ways or is_result or new.side is not Side.NEW:
        return False
    return any(
        new.numeral.states(after) and (old is new or old.numeral.states(before))
        for before, after in facts.find_printed_moves()
    )


def _is_idle_factor(claim: Claim, value: Value) -> bool:
    statement, numeral = claim.statement, value.numeral
    if numeral.percent and numeral.casual and K.BY not in value.marks and not statement.rivals:
        subjects = subjects_of(claim, Way(value.at, K.CHANGED))  # 跌破九成 gives an accuracy.
        if subjects and all(any(m.is_stated(value, Side.NEW) for m in own) for own in subjects):
            return True
    # "Half, rather than a quarter"
    is_denied = numeral.is_factor and K.FROM in value.marks and not value.is_source
    is_deed = numeral.casual and numeral.times and K.ME in value.marks and not statement.ways
    is_reason = statement.mood is Mood.EXPLANATION and not (claim.named_kinds or claim.tied)
    return is_denied or is_deed or is_reason


def _is_truly_denied(claim: Claim, value: Value) -> bool:
    """The result is not that number, and did not pass it on its way."""
    number = number_of(value)
    own = (m for subject in subjects_of(claim, Way(value.at, K.CHANGED)) for m in subject)
    return any(
        not min(m.old, m.new) <= number <= max(m.old, m.new)
        if K.TO in value.marks
        else not m.is_stated(value, Side.NEW)
        for m in own
    )


def _is_misstated_setting(claim: Claim, value: Value) -> bool:
    """A wrong value of the knob is judged, and charged, as that alone."""
    values, ties = claim.statement.values, claim.reading.ties
    if claim.topic.cited or claim.named_kinds or claim.reading.facts.is_result(value.numeral):
        return False
    at = values.index(value)
    partner = values[at + 1] if value.is_source else values[at - 1] if value.side else None
    return not ties.has_both_settings and bool(partner in ties.settings or value.marks & TIMES)


def _is_given_as_result(claim: Claim, value: Value, is_given: bool) -> bool:
    """Then it does not help that the notebook has the same number somewhere else."""
    statement, measures, numeral = claim.statement, claim.measures, value.numeral
    follows_way = kind_at(statement.words, value.at - 1) in DIRECTIONS | {K.THAN}
    if follows_way or (K.STILL in value.marks and not numeral.casual):
        return True
    if statement.counts_outcome(value):
        return True
    results = claim.reading.ties.results
    for other in filter(results.get, statement.values):
        is_beside = statement.kinds_in(*sorted((value.at, other.at))) <= _IN_A_ROW
        if is_beside and not (other.rival or other.numeral.casual or results[other][0].is_setting):
            return True  # "16 9 17", or "93 against 63"
    olds = [results[v][0] for v in statement.values if v in results and K.FROM in v.marks]
    if any(not any(m.is_stated(v, Side.NEW) for v in results) for m in olds):
        return True  # "It keeps 5 of them instead of 7"
    if K.AT in value.marks:
        return K.SAME in value.marks
    names, unit = claim.reading.ties.names_of(statement, value), statement.unit_of(value)
    if unit and "assert" not in unit.names and K.THING not in statement.kinds:
        is_found = K.FOUND in statement.kinds and (numeral.casual or not is_given)
        if is_found or unit.names & counted() & measures.heads - {"rows"}:
            return True
    heads = [{head for m in measures.meant(own) for head in m.heads & own} for own in names]
    if any("rows" in own and len(all_) > 1 for own, all_ in zip(heads, names, strict=True)):
        return True
    if claim.tied or (numeral.casual and K.UNKNOWN in statement.kinds):
        return False
    is_timed = value.marks & {K.OLD, K.NEW, K.WAS} and not (any(names) or statement.kinds & FOREIGN)
    return bool(is_timed) or all(own - {"rows"} for own in heads)
