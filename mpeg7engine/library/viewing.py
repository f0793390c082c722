"""Brings the graph that SPARQL reads level with the database. It runs in the child that answers a query."""

from collections.abc import Iterator

import numpy as np
import pyoxigraph

from mpeg7engine.errors import Mpeg7Error
from mpeg7engine.ids import content_id
from mpeg7engine.knowledge import media, statements
from mpeg7engine.knowledge.terms import keyword_iri
from mpeg7engine.knowledge.view import Progress, View
from mpeg7engine.knowledge.votes import Keyword, Voter, tallies
from mpeg7engine.library.searching import Searching
from mpeg7engine.ontology.measures import MEASURES_VERSION
from mpeg7engine.ontology.ranges import Ranges
from mpeg7engine.store import catalogue, judgements
from mpeg7engine.table import Rows, Table

VERSION = 1  # rises when the same library would give other triples
# Changed objects past which loading everything in bulk is quicker than changing them in transactions:
# more than this many, and more than this share.
FEW_OBJECTS = 2000
SMALL_SHARE = 0.2


def catch_up(library: Searching, view: View, asker: Voter) -> None:
    db = library._db
    mark, ranges, old = db.mark(), library._ranges(), view.progress
    basis = content_id("g", VERSION, MEASURES_VERSION, pyoxigraph.__version__, ranges)
    if old and (old.basis != basis or not db.has_mark(old.reach)):
        old = None
    if old and (old.mark, old.asker, old.keywords) == (mark, str(asker), library._definitions()):
        return
    table = library._table()
    videos = db.changed_since(old.mark, catalogue.VIDEO) if old else []
    if old and _few(table, view, videos):
        view.open_for_changes()
        view.note(Progress(basis, old.mark, db.mark()))
        _replace_videos(library, view, table, ranges, videos)
    else:
        view.build(_everything(library, table, ranges))
        old = Progress(basis, mark, db.mark())
        view.note(old)
    keywords = library._definitions()
    _replace_judgements(library, view, keywords, old)
    known = {} if videos else old.matches
    matches = {
        key: _match(library, view, table, each, asker, known.get(key)) for key, each in keywords.items()
    }
    view.note(Progress(basis, mark, db.mark(), str(asker), keywords, matches))


def _live(table: Table, videos: list[str]) -> Rows:
    return np.flatnonzero(table.live_videos & np.isin(table.videos["id"], [each.encode() for each in videos]))


def _few(table: Table, view: View, videos: list[str]) -> bool:
    room = max(FEW_OBJECTS, SMALL_SHARE * int(table.live_objects.sum())) if videos else 0
    room -= int(table.shots["count"][table.shots_in(_live(table, videos))].sum())
    for video_id in videos:
        if room < 0:
            break
        room -= len(view.objects_in(video_id))
    return room >= 0


def _everything(library: Searching, table: Table, ranges: Ranges) -> Iterator[str]:
    from mpeg7engine.ontology.rdf import ontology_graph

    yield ontology_graph(ranges).serialize(format="nt")
    yield from (media.of_video(each.video) for each in catalogue.videos(library._db))
    yield from media.of_shots(table, ranges, np.flatnonzero(table.live_shots))


def _replace_videos(library: Searching, view: View, table: Table, ranges: Ranges, videos: list[str]) -> None:
    for video_id in videos:
        view.drop_video(video_id)
    present = {each: stored for each in videos if (stored := catalogue.video(library._db, each))}
    view.add("".join(media.of_video(each.video) for each in present.values()))
    for piece in media.of_shots(table, ranges, table.shots_in(_live(table, list(present)))):
        view.add(piece)


def _replace_judgements(library: Searching, view: View, keywords: dict[str, Keyword], old: Progress) -> None:
    whole = {
        key for key, each in keywords.items() if key in old.keywords and old.keywords[key].name == each.name
    }
    for each in view.keywords() - {keyword_iri(keywords[key].name) for key in whole}:
        view.drop_keyword(each)
    for key, keyword in keywords.items():
        if keyword != old.keywords.get(key):
            view.drop_definition(keyword.name)
            view.add(statements.of_keyword(keyword))
        changed = library._db.changed_since(old.mark, judgements.topic(key)) if key in whole else None
        view.drop_judgements(keyword.name, changed or [])
        counted = tallies(judgements.standing(library._db, key, changed))
        view.add("".join(statements.of_tally(each, tally, keyword.name) for each, tally in counted.items()))
    view.drop_idle_voters()


def _match(
    library: Searching, view: View, table: Table, keyword: Keyword, asker: Voter, known: str | None
) -> str:
    """State which objects match a keyword, unless they are those of the `known` digest. Gives theirs."""
    fault = None
    try:
        rows, _ = library._matching_in(table, keyword.name, str(asker))
        objects = [each.decode() for each in table.objects["id"][rows].tolist()]
    except Mpeg7Error as error:  # such as free text without its model; other keywords can still be asked for
        objects, fault = [], str(error)
    digest = content_id("m", keyword, objects, fault)
    if digest != known:
        view.set_matches(keyword.name, objects, fault)
    return digest
