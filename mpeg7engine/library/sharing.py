"""Carrying keywords and judgements from one library to another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mpeg7engine.errors import DocumentError
from mpeg7engine.knowledge.records import KnowledgeExport, KnowledgeImport
from mpeg7engine.knowledge.statements import Knowledge
from mpeg7engine.knowledge.votes import Snapshot, Vote
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.judging import Judging
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.store import judgements, keywords


class Sharing(Judging):
    def export_knowledge(self, path: PathLike, objects: Collection[str] | None = None) -> KnowledgeExport:
        """Write keywords and judgements as .ttl or .jsonld: all judgements, or those of some objects."""
        from mpeg7engine.knowledge.files import format_of, write_file

        kind, knowledge = format_of(Path(path)), self._knowledge(objects)
        write_file(full_path(path), kind, knowledge)
        standing = sum(vote.verdict != "withdrawn" for vote in knowledge.votes)
        return KnowledgeExport(len(knowledge.keywords), standing)

    def import_knowledge(self, path: PathLike) -> KnowledgeImport:
        """Add an export's keywords and judgements: all of them or, if the file is faulty, none.

        A keyword that is defined differently here keeps its definition, and is reported in `clashes`.
        """
        from mpeg7engine.knowledge.files import format_of, read_file

        kind = format_of(Path(path))
        try:
            return self._learn(read_file(full_path(path), kind))
        except DocumentError as error:
            raise DocumentError(f"Nothing was imported from {path}. {error}") from None

    def _knowledge(self, objects: Collection[str] | None = None) -> Knowledge:
        with self._db.reading():
            definitions = self._definitions()
            votes = tuple(vote for key in sorted(definitions) for vote in judgements.as_cast(self._db, key))
            if objects is not None:
                chosen = set(objects)
                votes = tuple(
                    each for each in votes if judgements.stands_for(self._db, each.object) in chosen
                )
            judged = {vote.object for vote in votes if vote.verdict != "withdrawn"}
            return Knowledge(definitions, votes, judgements.snapshots(self._db, judged))

    def _learn(self, file: Knowledge) -> KnowledgeImport:
        from mpeg7engine.knowledge.merging import merge_keywords

        with self._db.writing():
            ours, renamings = self._definitions(), keywords.renamings(self._db)
            judged = {key for key in ours if next(judgements.standing(self._db, key), None)}
            merge = merge_keywords(ours, judged, {each.key: each.successor for each in renamings}, file)
            for key, keyword in (merge.added | merge.redefined).items():
                keywords.put(self._db, key, keyword.name, keyword.definition)
            former: dict[str, list[keywords.Renaming]] = defaultdict(list)
            for each in renamings:
                former[each.key].append(each)
            votes = (replace(vote, keyword=merge.keys[vote.keyword]) for vote in file.votes)
            news = [vote for vote in votes if self._is_news(vote, former[vote.keyword])]
            self._keep_snapshots(
                {vote.object for vote in news if vote.verdict != "withdrawn"}, file.snapshots
            )
            changes: Counter[bool] = Counter()
            for vote in sorted(news, key=Vote.precedence):
                held = judgements.held(self._db, vote.keyword, vote.object, vote.voter)
                withdrawn = vote.verdict == "withdrawn"
                changes[withdrawn] += not withdrawn or (held is not None and held.verdict != "withdrawn")
                judgements.put(self._db, vote)
        added, redefined = (tuple(k.name for k in each.values()) for each in (merge.added, merge.redefined))
        return KnowledgeImport(added, redefined, tuple(merge.clashes), changes[False], changes[True])

    def _is_news(self, vote: Vote, renamings: Sequence[keywords.Renaming]) -> bool:
        """False when we hold it or a later vote, also under a keyword that had this name at the time."""
        heirs = [fold(each.successor) for each in renamings if vote.time <= each.time]
        held = (judgements.held(self._db, key, vote.object, vote.voter) for key in (vote.keyword, *heirs))
        return all(each is None or each.precedence() < vote.precedence() for each in held)

    def _keep_snapshots(self, needed: set[str], offered: Mapping[str, Snapshot]) -> None:
        """What the library knows of an object goes before what a file says of it."""
        videos = set()
        for object_id, snapshot in offered.items():
            known = judgements.stands_for(self._db, object_id) is not None
            if not known and object_id in needed:
                kept = self._snapshot_of(object_id) or snapshot
                judgements.keep(self._db, kept)
                videos.add(kept.video)
            if snapshot.embedding:
                judgements.embed(self._db, object_id, snapshot.embedding, replacing=False)
        for video_id in sorted(videos):
            self._follow_reindex(video_id)
