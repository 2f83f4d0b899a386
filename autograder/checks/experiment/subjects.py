"""What a word such as "rose" or "better" is said of."""

from dataclasses import dataclass

from autograder.checks.experiment.claims import Claim
from autograder.checks.experiment.derived import gap_between
from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role, preferring
from autograder.records.kinds import (
    DEGREES,
    DIRECTIONS,
    EXTREMES,
    FALLS,
    JUDGEMENTS,
    RISES,
    WAYS,
    kind_at,
    skip,
)
from autograder.records.kinds import Kind as K
from autograder.records.statements import BEFORE_UNIT, Names, Phrase, Way

Subject = list[Measure]
"""All that one name may mean. What is said must be true of one of them."""

_BEFORE_OBJECT = DEGREES | BEFORE_UNIT | {K.BY, K.ALL, K.NUMBER, K.UP, K.ONLY}


def subjects_of(claim: Claim, way: Way) -> list[Subject]:
    """The way must be true of each. None at all means that it is not clear what is meant."""
    if way.kind in (K.FASTER, K.SLOWER):
        found = [m for m in claim.measures.results if m.is_duration]
        # Getting to a worse loss in fewer steps is "not faster".
        losses = [m for m in claim.measures.results if way.negated and "loss" in m.heads]
        return [found + losses] if found else []
    return _Search(claim, way).subjects()


def _each(measures: list[Measure]) -> list[Subject]:
    return [[measure] for measure in measures]


@dataclass(frozen=True)
class _Search:
    claim: Claim
    way: Way

    @property
    def is_plural(self) -> bool:
        """ "The best of all three" is said of one."""
        return self.claim.statement.is_of_all and self.way.kind not in EXTREMES

    def subjects(self) -> list[Subject]:
        statement, phrases = self.claim.statement, self._phrases()
        if self.is_plural and self.claim.tied[1:] and self.way.at > statement.values[-1].at:
            return _each(self.claim.tied)  # "The mean (6.5) and the spread (2.8) both stayed"
        named = list(filter(all, (self._named(phrase) for phrase in phrases if phrase)))
        rest = (at for at, word in enumerate(statement.words) if word.kind is K.REST)
        if not all(map(statement.rival_at, rest)):
            return _each(self._rest([m for own in named[:1] for subject in own for m in subject]))
        if named and len(named[0]) > 1:
            return named[0]
        found = [m for own in named for subject in own for m in subject]
        if None in phrases and "gap" not in statement.names:
            unnamed = self._unnamed()
            if not found:
                return unnamed
            if phrases[0] and None in self.claim.reading.ties.phrases_before(
                statement, phrases[0].end
            ):
                found += [m for subject in unnamed for m in subject]
        return [found] if found else []

    def _phrases(self) -> list[Phrase | None]:
        """The names before the way, or those after it: "it cut the error", "a lower error"."""
        statement, meant, at = self.claim.statement, self.claim.measures.meant, self.way.at
        # A way that goes without saying has the place of the last word, which may be a name.
        words, before = statement.words, self.claim.reading.ties.phrases_before(statement, at + 1)
        # "What moved was the mean"
        own = statement.phrase_after(
            at, _BEFORE_OBJECT | (set() if before[0] else {K.IS, K.WAS, K.COLON})
        )
        if not (own and meant(own.names)):
            return before
        between = statement.kinds_in(at + 1, own.at)
        is_next = not between & {K.AT, K.NUMBER, K.UNKNOWN, K.TOPIC}
        after = kind_at(words, skip(words, own.end, DEGREES | {K.NOT}))
        if before[-1] and after in WAYS | {K.NUMBER, K.FROM} and not words[at].is_english:
            return before  # 测试下降训练上升
        if before[0] and is_next and after is K.STOP and self.way.kind in JUDGEMENTS | {K.LOST}:
            theirs = {m for m in meant(own.names - UNITS) if not m.heads & own.names}
            if theirs and theirs.isdisjoint(meant(before[0].names)):
                return []  # "The line loses even to the baseline"
        if is_next or not (K.AT in between or own.names & UNITS):
            is_named = meant(own.names - UNITS) or (own.names == {"model"} and not before[0])
            return [own] if is_named else [own, *before]
        return before if before[0] else [own, None]

    def _tied_to(self, phrase: Phrase) -> list[Measure]:
        """All that the numbers from here up to the next subject may be."""
        claim, statement = self.claim, self.claim.statement
        start, last = sorted((phrase.at, self.way.at))
        later = [p.at for p in statement.phrases if p.at > last and not statement.value_before(p)]
        end = later[0] if later and phrase.names & claim.measures.heads else len(statement.words)
        counted = statement.value_before(phrase)
        values = (v for v in statement.values if start <= v.at < end or v is counted)
        return [m for v in values if not v.rival for m in claim.reading.ties.results.get(v, ())]

    def _named(self, phrase: Phrase) -> list[Subject]:
        claim, tied = self.claim, self._tied_to(phrase)
        near = tied + claim.topic.last + claim.glossed
        is_judged = self.way.kind in JUDGEMENTS
        found: list[Subject] = []
        for names in phrase.subjects:
            subject = [m for m in claim.measures.meant(names) if not m.is_item]
            subject += [m for m in claim.measures.meant(names - UNITS) if is_judged or m in near]
            subject = [m for m in dict.fromkeys(subject) if m in tied or self._knows_ends(m, names)]
            cited = claim.topic.cited
            if names == {"gap"} and cited[1:] and all(m.ends for m in subject) and not tied:
                subject = [m for m in subject if cited[-1] in m.ends] or [gap_between(*cited[-2:])]
            if self.way.kind in DIRECTIONS:
                subject = preferring(subject, [m for m in subject if m.role is not Role.FIXED])
            subject = self._judged(subject) if is_judged else subject
            for name in (*sorted(phrase.names), *sorted(claim.statement.names)):
                kept = near if name in UNITS else tied
                if any(name in measure.names for measure in subject):
                    subject = [m for m in subject if name in m.names or m in kept]
            if own := [m for m in subject if m in tied]:
                given = [m for m in claim.tied if m in own]
                knob = [m for m in subject if m.role is Role.KNOB and claim.settings]
                found += _each(given) if self.is_plural and given[1:] else [own + knob]
            else:
                found += self._narrowed(subject, names, is_alone=len(phrase.subjects) == 1)
        return found

    def _knows_ends(self, measure: Measure, names: Names) -> bool:
        """A gap is between results of one kind that the record has named."""
        claim, ends = self.claim, measure.ends
        known = claim.topic.cited + claim.tied + claim.glossed
        return (not ends or claim.measures.are_alike(*ends)) and all(
            end in known or names & (ends[0].names ^ ends[1].names) & end.names for end in ends
        )

    def _judged(self, subject: Subject) -> Subject:
        """ "The larger window is better" and "the model got worse" are about its results."""
        if judged := [m for m in subject if m.gain]:
            return judged
        roles = {measure.role for measure in subject}
        if Role.RESULT in roles and Role.KNOB not in roles:
            return subject
        judged = [m for m in self.claim.measures.results if m.gain]
        held_out = [m for m in judged if "train" not in m.names]
        return preferring(judged, [m for m in judged if m.moved], held_out)

    def _narrowed(self, subject: Subject, names: Names, is_alone: bool) -> list[Subject]:
        """Of all that a name may mean, those that the record spoke of, or else that moved."""
        claim, statement, topic, way = self.claim, self.claim.statement, self.claim.topic, self.way
        is_still = way.kind in (K.SAME, K.EQUAL) or (way.negated and way.kind is K.CHANGED)
        knob = [m for m in subject if m.role is Role.KNOB]
        results = [m for m in subject if m.role is Role.RESULT]
        fixed = [
            m for m in subject if m.role is Role.FIXED and names <= m.names and names & m.heads
        ]
        gives_only_knob = claim.settings and not (claim.tied or claim.glossed)
        if knob and gives_only_knob and way.kind in RISES | FALLS:
            return [knob]  # "The window went up to 6"
        is_head = any(names & m.heads for m in results)
        if is_still and knob and names - UNITS - PARTS and names <= knob[0].names and not is_head:
            return [knob]  # "The depth has no effect"
        is_result = any(m.is_tally or m.names - UNITS <= names | m.heads for m in results)
        if is_still and fixed and not is_result:
            return [fixed]  # "I left the steps alone"
        subject = results or subject
        if self.is_plural and is_alone:
            for spoken in (topic.cited, claim.reading.ties.given):
                own = [m for m in subject if m in spoken]
                subject = own if 0 < statement.count <= len(own) else subject
            return _each(subject) or [[]]
        if statement.is_of_some:
            return [subject]
        subject = preferring(subject, claim.glossed)
        for name in reversed(topic.names):  # After "wine:", "test" is the wine's.
            kinds = {head for m in subject if name in m.names - m.heads for head in m.heads}
            narrow = [m for m in subject if name in m.names or not m.heads & kinds]
            subject = narrow if is_still or any(m.moved for m in narrow) else subject
        if is_still and not statement.rivals and way.kind is not K.EQUAL:
            return _each(subject) or [[]]
        subject = preferring(subject, topic.cited, [m for m in subject if m.moved])
        return [subject if any(m in claim.glossed for m in subject) else subject + knob]

    def _unnamed(self) -> list[Subject]:
        """What its numbers are of, or else what was last spoken of."""
        claim, statement, topic = self.claim, self.claim.statement, self.claim.topic
        knob, is_judged = claim.measures.knob, self.way.kind in JUDGEMENTS
        if claim.tied:
            return _each(claim.tied) if self.is_plural else [claim.tied + knob * self._is_of_knob()]
        if self._is_of_knob():
            return [self._judged(knob) if is_judged else knob]
        if self.is_plural:
            every = self._every()
            return _each([m for m in every if m.gain and is_judged] or every)
        rival = statement.rival_of(self.way)
        if rival and rival.end == rival.at + 1 and K.IT in statement.kinds and topic.subject:
            return [topic.subject]  # "Before, it was just below"
        found = claim.glossed or topic.last or [m for m in claim.measures.results if not m.is_item]
        found = found + topic.last if statement.rivals else found
        if self.way.kind in (K.CLOSER, K.FURTHER) and not statement.values:
            found = found + topic.cited[-2:]
        has_two = sum(way.kind in DIRECTIONS for way in statement.ways) > 1
        if statement.is_of_some or has_two:
            found = found + topic.cited
        if is_judged:
            return [self._judged([m for m in found if m.gain])]
        is_deed = statement.kinds_in(0, self.way.at) & {K.DEED, K.GUESS} == {K.DEED}
        may_be_knob = is_deed or not topic.last
        return [found + knob * (may_be_knob and not claim.glossed)]

    def _is_of_knob(self) -> bool:
        """Whether the next numbers are the knob's: "I raised it to 5", "I halved it, 8 to 4"."""
        claim, after = self.claim, self.claim.following
        settings = claim.reading.ties.settings
        later = [value for value in claim.statement.values if value.at > self.way.at]
        if claim.settings:
            return not (claim.tied and later) or later[0] in settings
        is_level = not all(value.numeral.is_factor for value in claim.statement.values)
        if is_level or not after or after.phrases or after.opener is K.STOP:
            return False
        return bool(after.values) and all(value in settings for value in after.values)

    def _every(self) -> list[Measure]:
        """Those that "both" or "all" stands for."""
        claim, cited, count = self.claim, self.claim.topic.cited, self.claim.statement.count
        if len(claim.glossed) > 1:
            return claim.glossed
        like = [m for m in cited if m.heads & cited[-1].heads]
        every = (like if len(like) >= count else cited)[-count:] if count else claim.topic.last
        # 都 may be said of one thing.
        least = count or 1 + claim.statement.words[self.way.at].is_english
        given = [m for m in claim.measures.results if m in claim.reading.ties.given]
        if len(every) >= least:
            return every
        kin = cited[-1:] + [m for own in cited[-1:] for m in claim.measures.siblings(own)]
        pools = (own for own in (cited, given, kin) if len(own) >= max(count, 1))
        return next(pools, claim.measures.results)

    def _rest(self, named: list[Measure]) -> list[Measure]:
        """Those that the record says nothing else about."""
        claim, measures = self.claim, self.claim.measures
        given = claim.reading.ties.given | set(claim.topic.cited)
        for like in map(measures.siblings, claim.topic.cited):
            if 0 < len(like) == claim.statement.count and given.isdisjoint(like):
                return like  # "The other two"
        pool = [m for m in named if m.role is Role.RESULT] or measures.results
        return [m for m in pool if m not in given and not m.is_item] or measures.unmoved[:1]
