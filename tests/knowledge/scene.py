"""A small library to judge."""

from tests import made


def cars(library, name="race.mp4", count=4, shift=0.0):
    """Red objects in lanes of one shot. `shift` describes the same footage a little differently."""
    lanes = [
        made.thing(at=(0.2 + shift, 0.1 + 0.2 * lane), to=(0.8, 0.1 + 0.2 * lane)) for lane in range(count)
    ]
    (shot,) = made.add(library, made.shot(*lanes), name=name)
    return [each.id for each in shot.objects]


def votes(library, keyword=None):
    return {(each.object, each.user, each.relevant) for each in library.judgements(keyword)}


def definitions(library):
    return {each.name: each.definition for each in library.keywords()}
