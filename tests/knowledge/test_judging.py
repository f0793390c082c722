import getpass
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mpeg7engine import Library, NotFoundError, UsageError
from mpeg7engine.knowledge import voters
from mpeg7engine.knowledge.votes import Embedding, Facets
from mpeg7engine.pictures import DescribedShot
from tests import made
from tests.knowledge.scene import cars, votes


@pytest.mark.parametrize(
    ("yes", "no", "standing"),
    [(1, 0, "confirmed"), (4, 1, "confirmed"), (3, 1, "contested"), (1, 3, "contested"), (1, 4, "rejected")],
)
def test_all_users_train_a_keyword(library, yes, no, standing):
    car, *_ = cars(library)
    for number in range(yes + no):
        library.feedback("RedCar", **{"relevant" if number < yes else "irrelevant": car}, user=f"u{number}")
    assert getattr(library._training("RedCar", "newcomer"), standing) == {car}
    assert [each.object for each in library.contested()] == [car] * (standing == "contested")


def test_the_askers_own_mark_always_counts(library):
    car, *_ = cars(library)
    for user in "abcdefgh":
        library.feedback("RedCar", [car], user=user)
    library.feedback("RedCar", irrelevant=[car], user="Zoë")
    assert library._training("RedCar", "ZOE\u0308 ").rejected == {car}
    assert library._marks("RedCar", "zoë") == (set(), {car})
    assert library._marks("RedCar", "other") == ({car}, set())


def test_the_latest_vote_stands_even_when_the_clock_goes_back(library, monkeypatch):
    car, *_ = cars(library)
    library.feedback("RedCar", [car])
    earlier = library.judgements()[0].time
    monkeypatch.setattr("mpeg7engine.library.judging.now", lambda: 5)
    library.feedback("RedCar", irrelevant=[car])
    assert votes(library) == {(car, getpass.getuser().casefold(), False)}
    assert library.judgements()[0].time > earlier


def test_a_user_withdraws_only_their_own_vote(library):
    car, *_ = cars(library)
    library.feedback("RedCar", [car], user="ann")
    assert library.feedback("RedCar", withdraw=[car], user="bob").withdrawn == 0
    assert library.feedback("RedCar", withdraw=[car], user="ann").withdrawn == 1
    assert not library.judgements()


def test_facets_follow_the_majority(library):
    car, *_ = cars(library)
    library.feedback("RedCar", [car], user="a", color="negative", shape="neutral")
    library.feedback("RedCar", [car], user="b", color="negative")
    assert library._training("RedCar", "c").positives[0].facets == Facets("negative", "neutral", "positive")
    assert library._training("RedCar", "b").positives[0].facets == Facets("negative", "positive", "positive")


def test_feedback_is_all_or_nothing(library):
    a, b, *_ = cars(library)
    with pytest.raises(NotFoundError, match="o0123456789abcdef"):
        library.feedback("RedCar", [a, "o0123456789abcdef"])
    for wrong in (
        {"irrelevant": [b, a]},
        {"irrelevant": [library.shots()[0].id]},
        {"irrelevant": [7]},
        {"color": "red"},
        {"user": " "},
        {"user": "a\x00"},
    ):
        with pytest.raises(UsageError):
            library.feedback("RedCar", [a], **wrong)
    assert not library.judgements()


def test_one_name_on_two_machines_is_two_voters(library, monkeypatch):
    car, *_ = cars(library)
    library.feedback("RedCar", [car], user="ann")
    home = str(voters.voter("ann"))
    monkeypatch.setattr("platform.node", lambda: "another-host")
    library.feedback("RedCar", irrelevant=[car], user="ann")
    (contested,) = library.contested("RedCar")
    assert contested.relevant == (home,) != contested.irrelevant
    assert "another" not in contested.irrelevant[0]
    library.feedback("RedCar", withdraw=[car], user=home)
    assert votes(library) == {(car, "ann", False)}


def test_a_mail_address_is_a_name():
    assert voters.voter("ann@example.org").name == "ann@example.org"


def test_judgements_outlive_their_video(library):
    a, b, *_ = cars(library)
    described = library.description(a)
    library.feedback("RedCar", [a], [b], user="ann")
    library._expel(library.videos()[0].id)
    assert library._training("RedCar", None).positives[0].object == described
    assert [each.video for each in library.judgements()] == [None, None]
    library.feedback("RedCar", withdraw=[b], user="ann")
    assert votes(library) == {(a, "ann", True)}


def test_judgements_move_to_the_overlapping_track(library):
    old = cars(library)
    library.feedback("RedCar", [old[1]], [old[2], old[3]], user="ann")
    library._embed_snapshots({old[1]: Embedding("model", bytes(8))})
    new = cars(library, count=3, shift=0.03)
    assert not set(old) & set(new)
    assert votes(library) == {(new[1], "ann", True), (new[2], "ann", False), (old[3], "ann", False)}
    (example,) = library._training("RedCar", None).positives
    assert (example.object, example.embedding.model) == (library.description(new[1]), "model")

    library.feedback("RedCar", irrelevant=[new[1]], withdraw=[old[2]], user="ann")
    assert cars(library) == old
    assert votes(library) == {(old[1], "ann", False), (old[3], "ann", False)}


def test_judgements_follow_a_video_that_gets_another_id(library):
    (car,) = cars(library, "imported.mp4", count=1)
    library.feedback("RedCar", [car], user="ann")
    video, (shot,) = made.video(made.shot(library.description(car)), name="indexed.mp4")
    library._admit(video, [DescribedShot(shot)], replacing=[library.videos()[0].id])
    assert votes(library) == {(shot.objects[0].id, "ann", True)}


def test_a_judgement_does_not_move_to_something_else_in_the_same_box(library):
    whole = {"kind": "background", "size": (1, 1)}
    (shot,) = made.add(library, made.shot(made.thing(made.SKY, **whole)))
    library.feedback("Sky", [shot.objects[0].id])
    grass, bird = made.thing(made.GREEN, **whole), made.thing(made.SKY, size=(1, 1))
    made.add(library, made.shot(grass, bird))
    assert library._training("Sky", None).confirmed == {shot.objects[0].id}
    (shot,) = made.add(library, made.shot(grass, replace(bird, kind="background", area=0.5)))
    assert library._training("Sky", None).confirmed == {shot.objects[1].id}


STEPS = st.tuples(
    st.sampled_from(["relevant", "irrelevant", "withdraw"]), st.integers(0, 3), st.sampled_from("abc")
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, max_size=8))
def test_an_open_library_counts_as_a_fresh_one_does(library, steps):
    objects = [each.id for each in library.objects()] or cars(library)
    with Library(library.path) as writer:
        for verdict, place, user in steps:
            before = library._judgement_revision("RedCar"), library._training("RedCar", "a")
            writer.feedback("RedCar", **{verdict: [objects[place]]}, user=user)
            if library._training("RedCar", "a") != before[1]:
                assert library._judgement_revision("RedCar") != before[0]
    with Library(library.path) as fresh:
        assert library._training("RedCar", "a") == fresh._training("RedCar", "a")
