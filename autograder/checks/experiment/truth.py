"""Holds each direction, comparison and state that a statement claims against the runs.

Each verdict is None if it is not clear what to check.
"""

import math
from dataclasses import replace
from operator import gt, lt

from autograder.checks.experiment.claims import Claim
from autograder.checks.experiment.measure import Measure, preferring
from autograder.checks.experiment.rivals import against_all, pairs_of
from autograder.checks.experiment.subjects import Subject, subjects_of
from autograder.checks.experiment.ways import Pair, went
from autograder.records.kinds import EXTREMES, FALLS, JUDGEMENTS, RANKS, STATES, kind_at
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Way
from autograder.records.words import counted

_SETTLED, _NEARLY_SETTLED, _MAY_BE_UNSTABLE, _UNSTABLE = 1.005, 1.1, 10, 1000
"""A final loss, as a multiple of the lower of the two."""


def way_holds(claim: Claim, way: Way, movers: list[Measure]) -> bool | None:
    """`movers` are the results that its amount is true of."""
    if way.kind in STATES:
        return _state_holds(claim, way)
    if is_only_change(claim, way):
        given = claim.reading.ties.given.union(claim.named if _is_only_of(claim, way) else ())
        return not any(m.moved for m in claim.measures.results if m not in given and not m.is_item)
    if way.kind is K.SAME and not way.negated and _gives_both_ends(claim):
        return True
    if way.kind is K.CHANGED and not way.negated and any(m.ends for m in movers):
        return True  # "The two differ by 3.6"
    subjects = subjects_of(claim, way)
    if movers and len(subjects) < 2:
        is_apart = way.kind in (K.CHANGED, K.WORSE) and not any(m.gain for m in movers)
        if is_apart:  # 差了1小时
            return True
        subjects = [movers]
    verdicts = [[_went(claim, way, measure) for measure in subject] for subject in subjects]
    if subjects and all(True in own for own in verdicts):
        return not _others_went(claim, way, subjects)
    return False if any(False in own for own in verdicts) else None


def is_only_change(claim: Claim, way: Way) -> bool:
    """ "Only two lines changed" says that nothing did beyond what the record quotes."""
    is_only = K.ONLY in claim.statement.kinds_in(0, way.at) and not (
        claim.named_kinds or claim.tied
    )
    is_plain = way.kind is K.CHANGED and not (way.negated or way.degree)
    return is_only and is_plain and not any(value.is_distance for value in claim.loose)


def _gives_both_ends(claim: Claim) -> bool:
    """ "One wrong both times" holds although the accuracy, which it is a form of, moved."""
    statement, results = claim.statement, claim.reading.ties.results
    is_single = not statement.is_of_all and all(len(p.subjects) == 1 for p in statement.phrases)
    both = (m.sides_of(v) == set(Side) for v in statement.values for m in results.get(v, ()))
    return is_single and len(claim.tied) == 1 and any(both)


def _went(claim: Claim, way: Way, measure: Measure) -> bool | None:
    statement = claim.statement
    if way.kind is K.OTHERWISE or (way.kind in JUDGEMENTS and not measure.gain):
        return None
    is_move = kind_at(statement.words, way.at + 1) is K.FROM  # "It slipped from 164 to 161"
    if (
        way.kind in (K.GAINED, K.LOST)
        and measure.gain
        and not (is_move and went(Pair.change(measure), way))
    ):
        way = replace(way, kind=K.BETTER if way.kind is K.GAINED else K.WORSE)
    if way.kind in FALLS and "loss" in measure.heads and _is_course(claim, measure):
        return True
    if way.kind in EXTREMES:
        pairs = against_all(claim, way, measure)
        return all(went(pair, replace(way, degree=set())) for pair in pairs) if pairs else None
    tied = (value for value, own in claim.reading.ties.results.items() if measure in own)
    is_shown = bool(claim.loose) or any(len(measure.sides_of(value)) == 1 for value in tied)
    is_shown |= way.kind is K.CHANGED and bool(statement.kinds & {K.ONLY, K.SLIGHTLY})
    if way.degree & RANKS:
        return went(Pair.change(measure), way, is_shown) and _has_rank(claim, way, measure)
    pairs = pairs_of(claim, way, measure)
    if "fn" in measure.heads - statement.names and K.FOUND in statement.kinds:
        pairs = [pair.reversed for pair in pairs]  # More caught is fewer missed.
    return any(went(pair, way, is_shown) for pair in pairs) if pairs else None


def _is_course(claim: Claim, measure: Measure) -> bool:
    """ "The cost only got down to 211" is about one run."""
    statement = claim.statement
    ends = [K.TO in value.marks for value in statement.values if measure.sides_of(value)]
    return ends == [True] and (claim.side is Side.OLD or K.ONLY in statement.kinds)


def _is_only_of(claim: Claim, way: Way) -> bool:
    """Whether "only" stands straight before its subject."""
    statement = claim.statement
    starts = [phrase.at for phrase in statement.phrases if 0 < phrase.at < way.at]
    return bool(starts) and statement.words[starts[0] - 1].kind is K.ONLY


def _others_went(claim: Claim, way: Way, subjects: list[Subject]) -> bool:
    """ "Only the tree got worse" says that the others of its kind did not."""
    if not _is_only_of(claim, way):
        return False
    own = {measure for subject in subjects for measure in subject} | set(claim.glossed)
    others = {other for measure in own for other in claim.measures.siblings(measure)} - own
    return any(went(Pair.change(other), way) for other in others)


def _has_rank(claim: Claim, way: Way, measure: Measure) -> bool:
    """Whether it moved further than each of the others, or less far."""
    statement, measures = claim.statement, claim.measures
    rival = statement.rival_of(way)
    named = measures.meant(rival.names) if rival else []
    given = claim.reading.ties.given
    others = [m for m in measures.results if m in given and m is not measure]
    like = measures.siblings(measure)
    others = (
        preferring(like, named, given)
        if given.intersection(like) or named or not others
        else others
    )
    own, beats = Pair.change(measure).distance(), gt if K.MOST in way.degree else lt
    return bool(others) and all(beats(own, Pair.change(other).distance()) for other in others)


def holders_of(claim: Claim, way: Way) -> list[Measure]:
    """What may be in a state: a list is empty or not, and a loss has settled or blown up."""
    measures, names = claim.measures, claim.statement.names
    if way.kind is not K.FOUND:
        losses = [m for m in measures.results if "loss" in m.heads]
        named = claim.named if way.kind is K.UNSTABLE and claim.named_kinds else []
        return named or losses or [m for m in claim.topic.last if m.gain < 0]
    if "assert" in names:
        return measures.meant(names)
    named = [m for m in measures.meant(names) if m.is_tally]
    counts = [m for m in measures.meant(names) if way.negated and m.heads & names & counted()]
    if way not in claim.statement.ways and not names:
        return claim.topic.last
    return named or counts or [m for m in measures.results if m.is_tally and m.heads]


def _state_holds(claim: Claim, way: Way) -> bool | None:
    own, kinds = holders_of(claim, way), claim.statement.kinds
    if not own:
        return None
    if way.kind is K.FOUND:
        sides = list(Side) if K.STILL in kinds else [claim.side]
        found = [all((m.at(side) > 0) != way.negated for side in sides) for m in own]
        return all(found) if K.ALL in kinds or way.negated else any(found)
    # The lesson's own run is taken to settle, so one that ends as low has settled too.
    low = min(own[0].old, own[0].new)
    ratio = own[0].at(claim.side) / low if low > 0 else math.nan
    if way.kind is K.UNSTABLE:
        return ratio < _UNSTABLE if way.negated else not ratio < _MAY_BE_UNSTABLE
    limit = _NEARLY_SETTLED if K.ABOUT in kinds and not way.negated else _SETTLED
    return (ratio < limit) != way.negated
