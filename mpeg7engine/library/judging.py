"""Recording judgements, and handing them to the rankers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mpeg7engine.errors import NotFoundError
from mpeg7engine.knowledge import marking, voters
from mpeg7engine.knowledge.marking import Objects
from mpeg7engine.knowledge.records import ContestedRecord, Feedback, JudgementRecord
from mpeg7engine.knowledge.votes import (
    Embedding,
    Facets,
    Mark,
    Snapshot,
    Tally,
    Training,
    Verdict,
    Vote,
    Voter,
    moment,
    now,
    tallies,
    training,
)
from mpeg7engine.library.keywords import Keywords
from mpeg7engine.model import VideoObject
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.store import catalogue, database, embeddings, judgements


@dataclass(frozen=True)
class _Count:
    """One keyword's votes at a place in the log of changes."""

    mark: database.Mark
    tallies: Mapping[str, Tally]
    snapshots: dict[str, Snapshot] = field(default_factory=dict)  # those that have been needed so far


class Judging(Keywords):
    def feedback(
        self,
        keyword: str,
        relevant: Objects = (),
        irrelevant: Objects = (),
        user: str | None = None,
        *,
        withdraw: Objects = (),
        color: Mark | None = None,
        shape: Mark | None = None,
        texture: Mark | None = None,
    ) -> Feedback:
        """Judge objects, or take judgements back. All of it is on disk when this returns, or none.

        `color`, `shape` and `texture` say what holds for that side of these objects, where it differs
        from the verdict: "positive", "negative" or "neutral".
        """
        voter = voters.voter(user)
        asked: dict[Verdict, Objects] = {
            "relevant": relevant,
            "irrelevant": irrelevant,
            "withdrawn": withdraw,
        }
        marks = {"color": color, "shape": shape, "texture": texture}
        facets = {verdict: marking.facets_of(verdict, marks) for verdict in asked}
        named = [(each, verdict) for verdict, given in asked.items() for each in marking.object_ids(given)]
        done = dict.fromkeys(asked, 0)
        with self._db.writing():
            key, found = self._keyword(keyword)
            verdicts = marking.verdicts((self._snapshot_taken(each), verdict) for each, verdict in named)
            time = now()
            for place, (object_id, verdict) in enumerate(verdicts.items()):
                done[verdict] += self._cast(
                    Vote(key, object_id, voter, verdict, facets[verdict], time + place)
                )
        return Feedback(found.name, voter.name, done["relevant"], done["irrelevant"], done["withdrawn"])

    def judgements(self, keyword: str | None = None, user: str | None = None) -> list[JudgementRecord]:
        """The judgements that stand, by keyword and then oldest first. By default those of all users."""
        voter = None if user is None else voters.voter(user)
        records = []
        with self._db.reading():
            for name, count in self._counts_of(keyword):
                for object_id, snapshot in self._snapshots(count).items():
                    tally, stored = count.tallies[object_id], catalogue.video(self._db, snapshot.video)
                    records += [
                        _record(name, vote, tally, snapshot.object, stored.video.path if stored else None)
                        for vote in tally.votes.values()
                        if voter in (None, vote.voter)
                    ]
        return sorted(records, key=lambda each: (fold(each.keyword), each.time, each.object, each.user))

    def contested(self, keyword: str | None = None) -> list[ContestedRecord]:
        """The objects on which users disagree too much for them to train a keyword."""
        with self._db.reading():
            return [
                ContestedRecord(name, object_id, _saying(tally, "relevant"), _saying(tally, "irrelevant"))
                for name, count in self._counts_of(keyword)
                for object_id, tally in sorted(count.tallies.items())
                if tally.standing == "contested"
            ]

    def _training(self, keyword: str, user: str | None) -> Training:
        with self._db.reading():
            count = self._count(fold(keyword))
            return training(count.tallies, self._snapshots(count), voters.voter(user))

    def _marks(self, keyword: str, user: str | None) -> tuple[frozenset[str], frozenset[str]]:
        """The confirmed and the rejected IDs of `_training`, without reading any descriptor."""
        counted = self._count(fold(keyword)).tallies
        if not counted:
            return frozenset(), frozenset()
        asker = voters.voter(user)
        heard = {object_id: tally.heard_by(asker)[0] for object_id, tally in counted.items()}
        return (
            frozenset(each for each, standing in heard.items() if standing == "confirmed"),
            frozenset(each for each, standing in heard.items() if standing == "rejected"),
        )

    def _judgement_revision(self, keyword: str) -> database.Mark:
        """Differs whenever the keyword's training may; (0, 0) while it has never been judged."""
        return self._db.mark(judgements.topic(fold(keyword)))

    def _embed_snapshots(self, vectors: Mapping[str, Embedding]) -> None:
        """Keep embeddings with judged objects, by ID. Other IDs are passed over."""
        with self._db.writing():
            for object_id, embedding in vectors.items():
                judgements.embed(self._db, object_id, embedding)

    def _follow_reindex(self, video_id: str, formerly: Sequence[str] = ()) -> None:
        """Let each judgement in a video, also under its former IDs, count for the object now in its place."""
        for former in formerly:
            judgements.rehome(self._db, former, video_id)
        judged = judgements.snapshots_in(self._db, video_id)
        if not judged:
            return
        from mpeg7engine.knowledge.following import successors

        found = successors([each.object for each in judged.values()], catalogue.shots(self._db, video_id))
        before = {each: judgements.stands_for(self._db, each) or each for each in judged}
        for object_id, snapshot in judged.items():
            if successor := found.get(object_id) or found.get(before[object_id]):
                judgements.keep(self._db, Snapshot(successor, video_id, snapshot.embedding))
                judgements.move(self._db, object_id, successor.id)

    def _snapshot_of(self, object_id: str) -> Snapshot | None:
        described = catalogue.video_object(self._db, object_id)
        stored = catalogue.video_holding(self._db, object_id)
        embedding = embeddings.for_judgements(self._db, [object_id]).get(object_id)
        return Snapshot(described, stored.video.id, embedding) if described and stored else None

    def _snapshot_taken(self, object_id: str) -> str:
        """The present ID of an object that is in the library, or that has been judged before."""
        if snapshot := self._snapshot_of(object_id):
            judgements.keep(self._db, snapshot)
            judgements.move(self._db, object_id, object_id)
            return object_id
        if known := judgements.stands_for(self._db, object_id):
            return known
        raise NotFoundError(f"There is no object {object_id} in the library. Nothing was recorded.")

    def _cast(self, vote: Vote) -> bool:
        """Store a vote above the voter's earlier ones, also where a clock was wrong. False if it is moot."""
        standing = judgements.standing_of(self._db, vote.keyword, vote.object, vote.voter)
        gone: tuple[Verdict, Facets] = "withdrawn", Facets.of("withdrawn")
        said = {each.object: gone for each in standing}
        if vote.verdict != "withdrawn":
            said[vote.object] = vote.verdict, vote.facets
        for object_id, (verdict, facets) in said.items():
            earlier = judgements.held(self._db, vote.keyword, object_id, vote.voter)
            time = max(vote.time, earlier.time + 1 if earlier else 0)
            judgements.put(self._db, Vote(vote.keyword, object_id, vote.voter, verdict, facets, time))
        return bool(said)

    @cached_property
    def _counts(self) -> dict[str, _Count]:
        return {}

    def _tallies(self, key: str) -> Mapping[str, Tally]:
        return self._count(key).tallies

    def _count(self, key: str) -> _Count:
        """Counts again only the objects whose votes changed."""
        topic, old = judgements.topic(key), self._counts.get(key)
        with self._db.reading():
            mark = self._db.mark(topic)
            if old and old.mark == mark:
                return old
            if old and self._db.has_mark(old.mark):
                changed = self._db.changed_since(old.mark, topic)
                counted, snapshots = dict(old.tallies), old.snapshots.copy()
                for each in changed:
                    counted.pop(each, None)
                    snapshots.pop(each, None)
                count = _Count(
                    mark, counted | tallies(judgements.standing(self._db, key, changed)), snapshots
                )
            else:
                count = _Count(mark, tallies(judgements.standing(self._db, key)))
        self._counts[key] = count
        return count

    def _counts_of(self, keyword: str | None) -> Iterator[tuple[str, _Count]]:
        chosen = sorted(self._definitions().items()) if keyword is None else [self._keyword(keyword)]
        return ((each.name, self._count(key)) for key, each in chosen)

    def _snapshots(self, count: _Count) -> Mapping[str, Snapshot]:
        """Call it in the transaction that gave the count."""
        if missing := count.tallies.keys() - count.snapshots.keys():
            count.snapshots.update(judgements.snapshots(self._db, missing))
        return count.snapshots


def _saying(tally: Tally, verdict: Verdict) -> tuple[str, ...]:
    agreeing: list[Voter] = [voter for voter, vote in tally.votes.items() if vote.verdict == verdict]
    return tuple(map(str, sorted(agreeing)))


def _record(keyword: str, vote: Vote, tally: Tally, judged: VideoObject, path: str | None) -> JudgementRecord:
    return JudgementRecord(
        keyword=keyword,
        object=vote.object,
        relevant=vote.verdict == "relevant",
        user=vote.voter.name,
        machine=vote.voter.machine,
        time=moment(vote.time),
        color=vote.facets.color,
        shape=vote.facets.shape,
        texture=vote.facets.texture,
        standing=tally.standing,
        video=path,
        start=float(judged.start),
        end=float(judged.end),
    )
