"""What a word such as "rose" or "better" is said of, and what that is compared with."""

import math
from dataclasses import dataclass
from itertools import takewhile

from autograder.checks.experiment.claims import Claim, Subject, states
from autograder.checks.experiment.measures import Measure
from autograder.checks.experiment.reading import Reading
from autograder.checks.experiment.ways import Pair, number_of
from autograder.records.kinds import EXTREMES, JUDGEMENTS
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Statement, Way


@dataclass(frozen=True)
class Subjects:
    """Of one claim. An empty answer means that it is not clear, so that nothing can be checked."""

    reading: Reading
    claim: Claim

    def of(self, way: Way | None) -> list[Measure]:
        """All that the way must be true of."""
        claim, statement, results = self.claim, self.claim.statement, self.reading.measures.results
        kind = way.kind if way else None
        if kind in (K.FASTER, K.SLOWER):
            return [m for m in results if m.is_duration]
        if kind in (K.SETTLED, K.UNSTABLE):
            return [m for m in results if "loss" in m.heads]
        if kind is K.FOUND and "assert" in statement.names:
            return claim.measures
        if kind is K.FOUND:
            own = [m for m in claim.measures if m.is_tally]
            lists = [m for m in results if m.is_tally and m.heads]
            return own or lists or self.reading.measures.asserts
        if tied := self._tied(kind):
            return tied + self._joined(way)
        if K.REST in statement.kinds:
            return self._rest()
        moved = [m for m in results if m.moved]
        if kind in JUDGEMENTS and claim.about_knob and not claim.names_a_result:
            return self._meant(moved, way)  # "The larger window is better"
        subjects = claim.subjects or [results]
        if not claim.is_named:
            if statement.subjects or (K.TOPIC in statement.kinds and not claim.amounts):
                return []
            if len(self._earlier()) >= statement.count > len(subjects):  # "All three fell"
                return self._earlier()[-int(statement.count) :]
            if kind in JUDGEMENTS and not any(m.gain for m in claim.measures):
                subjects = [moved]
        return [m for subject in subjects for m in self._meant(subject, way)] + self._joined(way)

    def _tied(self, kind: K | None) -> list[Measure]:
        """In "the cost after 1000 steps rose", the steps are not what rose."""
        tied = dict.fromkeys(tie.measure for tie in self.claim.ties if not tie.measure.is_item)
        results = [measure for measure in tied if measure not in self.reading.measures.unmoved]
        return results if results or (self.claim.names_a_result and kind is not K.SAME) else [*tied]

    def _earlier(self) -> list[Measure]:
        claims = takewhile(lambda claim: claim is not self.claim, self.reading.claims)
        return list(dict.fromkeys(tie.measure for claim in claims for tie in claim.ties))

    def _rest(self) -> list[Measure]:
        claim, measures = self.claim, self.reading.measures
        given = {tie.measure for tie in self.reading.ties}
        for other in self.reading.claims:
            if other is not claim and other.is_named and other.statement.ways:
                given.update(other.measures)
        pool = claim.measures if claim.is_named else measures.results
        like = [other for measure in claim.measures for other in measures.siblings(measure)]
        if not claim.is_named and len(like) == claim.statement.count > 0:  # "The other two"
            pool = like
        return [m for m in pool if m not in given and not m.is_item] or measures.unmoved[:1]

    def _joined(self, way: Way | None) -> list[Measure]:
        """In "the mean (6.5) and the spread (2.8) did not move", the mean too."""
        found, claim = [], self.claim
        while way and (way.kind is K.SAME or way.negated) and claim.before:
            ties = claim.before.ties
            is_listed = claim.statement.opener in (K.AND, K.WITH, K.SLASH) and len(ties) == 1
            if not is_listed or claim.before.statement.ways or ties[0].said:
                break
            found.append(ties[0].measure)
            claim = claim.before
        return found

    def _meant(self, subject: Subject, way: Way | None) -> Subject:
        """Of all that a name may mean, those whose numbers the record gives, or else that moved."""
        claim, statement = self.claim, self.claim.statement
        is_judged = way is not None and way.kind in JUDGEMENTS
        subject = [m for m in subject if not m.is_item and (m.gain or not is_judged)]
        if rivals := [measure for rival in claim.rivals for measure in rival]:
            like = {other for rival in rivals for other in self.reading.measures.siblings(rival)}
            subject = [m for m in subject if m in like and m not in rivals] or subject
        quoted = [m for m in subject if any(tie.measure is m for tie in self.reading.ties)]
        if K.ALL in statement.kinds:
            return quoted if quoted and statement.count == len(quoted) else subject
        following = claim.after.ties if claim.after and not claim.after.is_named else []
        if near := [m for m in subject if any(tie.measure is m for tie in following)]:
            return near
        if way and (way.kind in (K.SAME, K.EQUAL) or way.negated) and not claim.names_a_result:
            return subject
        topic = [measure for own in claim.topic for measure in own]
        for likelier in (topic, quoted, [m for m in subject if m.moved]):
            subject = [m for m in subject if m in likelier] or subject
        return subject

    def pairs(self, way: Way | None) -> list[Pair]:
        claim, statement = self.claim, self.claim.statement
        own, rival, kind = self.of(way), statement.rival, way.kind if way else None
        side = statement.time or (None if rival and rival.time else claim.side) or Side.NEW
        is_ahead = kind in JUDGEMENTS and K.STILL in statement.kinds and not (rival or claim.ties)
        if kind in EXTREMES or is_ahead:  # "The deep tree is still better"
            return [pair for measure in own for pair in self._against_all(measure, side)]
        if K.MOST in statement.kinds:
            return [Pair.change(measure) for measure in own]
        if rival and rival.subjects:
            return self._against_results(own, rival, side)
        if rival and rival.values:
            return self._against_numbers(own, rival, side)
        if kind in (K.CLOSER, K.FURTHER) or (
            rival and not rival.time and K.TOPIC in statement.tail
        ):
            return []
        if rival and rival.time is Side.NEW:
            return [Pair(m.old, m.new, m, is_change=True) for m in own]
        if kind in (K.EQUAL, K.CLOSE) and not rival and self._are_each_others_rivals(own):
            return [Pair(own[0].at(side), own[1].at(side), own[0])]
        return [Pair.change(measure) for measure in own]

    def _are_each_others_rivals(self, own: list[Measure]) -> bool:
        """ "Training and test accuracy are the same" may mean as before, or as each other."""
        is_two = len(own) == 2 and own[1] in self.reading.measures.siblings(own[0])
        is_plural = K.ALL not in self.claim.statement.kinds or self.claim.statement.count == 2
        return is_two and is_plural and any(measure.moved for measure in own)

    def _against_all(self, own: Measure, side: Side) -> list[Pair]:
        said = self.claim.statement.names
        others = [m for m in self.reading.measures.siblings(own) if not said or said - m.names]
        return [Pair(own.at(side), other.at(side), own) for other in _nearest(own, others)]

    def _against_results(self, own: list[Measure], rival: Statement, side: Side) -> list[Pair]:
        claim, siblings = self.claim, self.reading.measures.siblings
        rivals = {other for others in claim.rivals for other in others}
        if not claim.is_named and not any(rivals.intersection(siblings(m)) for m in own):
            like = [
                m for m in self._earlier() if m not in rivals and rivals.intersection(siblings(m))
            ]
            own = like[-1:] or own  # "It" is the last thing that can be compared with them.
        found = [self._against(m, others, rival, side) for m in own for others in claim.rivals]
        return [pair for pairs in found for pair in pairs] if all(found) else []

    def _against(self, own: Measure, others: Subject, rival: Statement, side: Side) -> list[Pair]:
        like = [other for other in others if other in self.reading.measures.siblings(own)]
        if not like and own in others and (rival.time or rival.values):
            like = [own]
        sides = [rival.time] if rival.time else [side, *Side] if rival.values else [side]
        ends = [(other, at) for at in sides for other in like]
        if rival.values:
            ends = [end for end in ends if all(states(value, *end) for value in rival.values)][:1]
        else:
            ends = [end for end in ends if end[0] in _nearest(own, like)]
        return [Pair(own.at(side), other.at(at), own, other is own) for other, at in ends]

    def _against_numbers(self, own: list[Measure], rival: Statement, side: Side) -> list[Pair]:
        """Each is its own old value, a value of the knob, or just a number."""
        reading, claim, pairs = self.reading, self.claim, []
        if claim.settings and not claim.ties:
            setting = claim.settings[0].numeral
            own = [m for m in reading.measures.knob if setting.equals(m.at(side))] or own
        pool = own if len(rival.values) == 1 else self._earlier()
        for value in rival.values if pool else ():
            number = number_of(value)
            measure = min(pool, key=lambda m: _remoteness(m.old, number))
            is_run = reading.facts.is_knob(value.numeral) and not claim.settings
            if is_run or (states(value, measure, Side.OLD) and side is Side.NEW):
                pairs.append(Pair.change(measure))
            elif rival.time or K.OLD in value.marks:
                return []
            else:
                each = pool if len(rival.values) == 1 else [measure]
                pairs += [Pair(m.at(side), number, m) for m in each]
        return pairs


def _remoteness(a: float, b: float) -> float:
    return abs(a - b) / max(abs(a), abs(b), 1e-12) if math.isfinite(a) else math.inf


def _nearest(measure: Measure, others: list[Measure]) -> list[Measure]:
    """Those that share the most names with it: a test accuracy's own training accuracy."""
    most = max((len(other.names & measure.names) for other in others), default=0)
    return [o for o in others if len(others) < 3 or len(o.names & measure.names) == most]
