"""Everyday things, against which a text has to hold its own, and the general words that stand for several.

After a change, raise `space.VERSION` and run `python -m benchmarks.shipped_rivals`.
"""

import base64
import json
from dataclasses import dataclass
from pathlib import Path

SHIPPED = Path(__file__).with_name("shipped_rivals.json")


def _listed(text: str) -> tuple[str, ...]:
    return tuple(each.strip() for each in text.split(","))


_PEOPLE = _listed("""
    a person, a man, a woman, a child, a baby, a boy, a girl, an old man, an old woman, a crowd,
    a group of people, a face, a soldier, a police officer, a worker, an athlete, a player, a dancer,
    a musician, a cyclist, a swimmer, a skier, a rider, a person walking, a person running,
    a person standing, a person sitting, a person talking, a person jumping, a news presenter,
    a man in a suit
""")
_ANIMALS = _listed("""
    an animal, a dog, a cat, a horse, a cow, a sheep, a goat, a pig, a deer, a camel, a bear, a lion,
    a tiger, a wolf, a monkey, an elephant, a giraffe, a zebra, a rabbit, a mouse, a bird, a duck,
    a chicken, an eagle, a gull, a parrot, a fish, a whale, a seal, a snake, a lizard, a turtle, a frog,
    an insect, a butterfly, a spider
""")
_VEHICLES = _listed("""
    a vehicle, a car, a van, a truck, a bus, a tractor, a motorcycle, a bicycle, a train, a tram,
    a boat, a ship, an airplane, a helicopter, a tank, a cart
""")
_FOOD = _listed("""
    food, fruit, an apple, an orange, a banana, a lemon, grapes, a strawberry, a vegetable, a potato,
    a tomato, a carrot, bread, a cake, meat, an egg
""")
_BUILDINGS = _listed("a building, a house, a tower, a church, a factory, a stadium")
_SKY = _listed("the sky, a blue sky, a cloudy sky, clouds, a sunset")
_WATER = _listed("water, the sea, a wave, a river, a lake, a pond, a swimming pool")
_GRASS = _listed("grass, a lawn, a meadow, green grass")
_TREES = _listed("a tree, trees, a forest, green trees")
_ROADS = _listed("a road, a street, a highway, asphalt")
_OTHERS = _listed("""
    a hand, legs, a head, a rocket, a wheel, a balloon, a parachute, a drink, a ball, a toy, a doll,
    a statue, a bottle, a cup, a bowl, a plate, a pot, a knife, a tool, a machine, a weapon, a box,
    a bag, a book, paper, a phone, a computer, a screen, a camera, a microphone, a musical instrument,
    a clock, a lamp, a candle, a chair, a table, a sofa, a bed, a shelf, a curtain, a carpet, clothes,
    a shirt, a hat, a shoe, an umbrella, a flag, a rope, a net, a pole, a sign, a painting, jewellery,
    money, a bridge, a city, a pavement, a railway, a car park, a harbour, a wall, a fence, a roof,
    a door, a window, stairs, a floor, a ceiling, a room, a kitchen, an office, a corridor, a shop,
    a stage, a studio, a sports field, a sports hall, a playground, a park, a garden, a farm, the sun,
    the moon, stars, a beach, sand, a desert, snow, ice, a mountain, a hill, rocks, soil, gravel,
    a field, a bush, leaves, a plant, a flower, wood, fire, smoke, fog, rain, text, a logo, a map,
    a diagram, a cartoon, a pattern, a texture, a shape, a shadow, a light, a reflection, a blur,
    darkness, a plain surface, metal, concrete, fabric, a landscape, an object, something
""")
RIVALS = (
    _PEOPLE + _ANIMALS + _VEHICLES + _FOOD + _BUILDINGS + _SKY + _WATER + _GRASS + _TREES + _ROADS + _OTHERS
)


@dataclass(frozen=True)
class Family:
    """The model learnt from captions, which seldom say just "a person". So it is asked for the kinds."""

    words: tuple[str, ...]
    kinds: tuple[str, ...]
    rather: tuple[str, str] | None = None  # the first must also suit the object better than the second


FAMILIES = (
    Family(_listed("person, persons, people, human, humans, human being, someone, somebody"), _PEOPLE),
    Family(("man", "men"), _PEOPLE, ("a man", "a woman")),
    Family(("woman", "women"), _PEOPLE, ("a woman", "a man")),
    Family(("animal", "animals"), _ANIMALS),
    Family(("vehicle", "vehicles"), _VEHICLES),
    Family(("food",), _FOOD),
    Family(("building", "buildings"), _BUILDINGS),
    Family(("sky",), _SKY),
    Family(("water",), _WATER),
    Family(("grass",), _GRASS),
    Family(("tree", "trees"), _TREES),
    Family(("road", "roads"), _ROADS),
)


def family_of(text: str) -> int | None:
    return next((number for number, each in enumerate(FAMILIES) if text in each.words), None)


def shipped(identity: str) -> bytes | None:
    """The rivals' vectors by the default model, which would take a plain processor half a minute."""
    held = json.loads(SHIPPED.read_bytes())
    if (held["model"], tuple(held["texts"])) != (identity, RIVALS):
        return None
    return base64.b64decode(held["vectors"])
