import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mpeg7engine.errors import MissingExtraError
from mpeg7engine.ontology.words import DESCRIPTORS
from mpeg7engine.web import answers

unchanging = settings(suppress_health_check=list(HealthCheck), max_examples=30)


def cards(client, q, **options):
    return client.get("/api/query/cards", params={"q": q, **options}).json()


def found(page):
    return [card["objects"][0]["id"] for card in page["cards"]]


@pytest.mark.parametrize("batch", [2000, 19, 7])
def test_query_gives_what_the_command_prints(client, filled, mpeg7, monkeypatch, batch):
    monkeypatch.setattr(answers, "BATCH", batch)
    for text in ("any", "moving red with background", "pink purple", "where duration > 1s"):
        printed = json.loads(mpeg7("query", text, "--json", "--library", filled.path).out)
        answered = client.get("/api/query", params={"q": text})
        assert answered.json() == printed and answered.headers["X-Total-Count"] == str(len(printed))


def test_a_fault_says_where_it_is(client):
    refused = client.get("/api/query", params={"q": "moving rde"})
    assert refused.status_code == 400 and "'red'" in refused.json()["error"]
    assert (refused.json()["position"], refused.json()["length"]) == (7, 3)
    assert "limit" in client.get("/api/query?q=any&limit=-1").json()["error"]


def test_a_missing_extra_is_explained(client, filled, monkeypatch):
    def lacking(*_, **__):
        raise MissingExtraError("Free text needs the extra `semantic`.")

    monkeypatch.setattr(filled, "query", lacking)
    refused = client.get("/api/query/cards", params={"q": '"a disc"'})
    assert (refused.status_code, refused.json()["error"]) == (501, "Free text needs the extra `semantic`.")


@unchanging
@given(st.text(st.sampled_from("red [],:()\0\\/%'<é😀") | st.characters(codec="utf-8"), max_size=12))
def test_no_text_makes_the_server_fail(client, text):
    for path, name in [("query/cards", "q"), ("complete", "q"), ("matches", "description")]:
        assert client.get(f"/api/{path}", params={name: text}).status_code in (200, 400)
    for path, name in [("shots", "named"), ("videos", "named"), ("search", "name")]:
        assert client.get(f"/api/{path}", params={name: text}).status_code in (200, 400, 404)


def test_pages_cover_the_hits_in_order(client, filled):
    pages = [cards(client, "Disc", offset=offset) for offset in (0, 15, 30)]
    assert [each for page in pages for each in found(page)] == [
        hit.objects[0].id for hit in filled.query("Disc")
    ]
    assert cards(client, "Disc", offset=900) == pages[-1]


def test_marks_go_to_the_keyword_that_must_hold(client):
    page = cards(client, "background with fast RedCar")
    assert ([term["keyword"] for term in page["terms"]], page["term"]) == ([None, "RedCar"], 1)
    assert cards(client, "[not RedCar]")["terms"][0]["keyword"] is None
    assert cards(client, "[RedCar or BlueCar]")["terms"][0]["keyword"] is None
    assert cards(client, "picture moving")["notes"][0].startswith("The last shots were removed by")


def test_a_submitted_page_reranks_and_can_be_hidden(client, filled):
    first = client.get("/api/keywords/Disc/page").json()["cards"]
    discs = [card["objects"][0]["id"] for card in first if "disc-" in card["video"]]
    others = [card["objects"][0]["id"] for card in first if "disc-" not in card["video"]]
    client.post("/api/keywords/disc/feedback", json={"relevant": discs[1:], "irrelevant": others})
    filled.feedback("Disc", relevant=discs[0], user="editor")
    page = cards(client, "Disc")
    assert all("disc-" in card["video"] for card in page["cards"][:12])
    own = {card["objects"][0]["id"]: card["own"] for card in page["cards"] if card["judged"]}
    assert own == {each: each != discs[0] for each in discs}
    unjudged = found(page)[len(discs) :]
    fresh = cards(client, "Disc", fresh=True, skipped=unjudged[:1])
    assert fresh["hidden"] == len(discs) + 1 and found(fresh)[: len(unjudged) - 1] == unjudged[1:]


def test_skipped_objects_are_not_offered_again(client):
    first = found(client.get("/api/keywords/Disc/page").json())
    second = found(client.get("/api/keywords/Disc/page", params={"skipped": first}).json())
    assert len(first) == len(second) == 15 and set(first).isdisjoint(second)


def test_votes_say_who_said_what(client, filled):
    one, other = (each.id for each in filled.objects()[:2])
    filled.feedback("Disc", [one, other], user="editor")
    filled.feedback("Disc", irrelevant=one, user="archivist")
    page = client.get("/api/keywords/Disc/votes").json()
    said = [(v["id"], v["standing"], v["relevant"], v["irrelevant"], v["own"]) for v in page["objects"]]
    assert said == [
        (one, "contested", ["editor"], ["archivist"], False),
        (other, "confirmed", ["editor"], [], None),
    ]
    assert page["users"] == {"editor": 2, "archivist": 1}
    assert client.get("/api/keywords/Disc/votes?standing=confirmed").json()["total"] == 1
    assert "3 judgements" in client.delete("/api/keywords/Disc").json()["error"]


_choices = st.sampled_from(list(DESCRIPTORS.values())).flatmap(
    lambda each: st.lists(st.sampled_from(each.words), min_size=1, max_size=3).map(
        lambda words: f"{each.name}: {' or '.join(words)}"
    )
)
_others = st.sampled_from(["any", "not red", "very large", "Disc", "red or round", "(blue, oblong)"])


@unchanging
@given(st.lists(_choices | _others, min_size=1, max_size=3))
def test_picked_words_and_the_rest_mean_what_the_description_does(filled, parts):
    before = filled.matches(", ".join(parts), 0)
    picked = [f"{name}: {' or '.join(words)}" for name, words in before.picked.items()]
    assert filled.matches(", ".join([*picked, *before.rest]) or "any", 0) == before


def test_browsing_finds_videos_by_name_or_id(client, filled):
    assert client.get("/api/shots").json()["total"] == filled.counts()["shots"]
    (tape,) = client.get("/api/videos?named=TAPE").json()
    (card,) = client.get("/api/shots", params={"named": tape["id"]}).json()["cards"]
    block = card["objects"][0]
    assert (card["keyframe"], block["kind"]) == ([192, 112], "moving") and "red" in block["words"]
    assert all(0.35 < y < 0.8 for _, y in block["outline"][0])


def test_new_videos_appear_whatever_their_names(client, filled, media, tmp_path):
    before = client.get("/api/status").json()
    odd = tmp_path / os.fsdecode(b"caf\xe9.png")

    odd.write_bytes((media / "disc-00.png").read_bytes() + b"\0")
    type(filled)(filled.path).index([odd], jobs=1)
    after = client.get("/api/status").json()
    assert after["videos"] == before["videos"] + 1 and after["revision"] != before["revision"]
    assert client.get("/api/shots?named=caf").json()["cards"][0]["video"] == str(odd)


def test_the_manual_and_the_description_have_every_route(client):
    described = client.get("/api/openapi.json").json()
    routes = {(method.upper(), path) for path, methods in described["paths"].items() for method in methods}
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([A-Z]+) (/[^`?]*)", manual, re.MULTILINE)) == routes
    answer = described["paths"]["/api/query"]["get"]["responses"]["200"]["content"]["application/json"]
    assert answer["schema"]["items"] == {"$ref": "#/components/schemas/Hit"}
