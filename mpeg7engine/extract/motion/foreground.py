"""Weighs motion, change, colour and the remembered background into each cell's odds of being an object."""

from collections.abc import Sequence

import numpy as np

from mpeg7engine.extract.motion.behind import background_odds
from mpeg7engine.extract.motion.colour import Colours
from mpeg7engine.extract.motion.evidence import motion_evidence
from mpeg7engine.extract.motion.glimpses import Glimpse, along_flow
from mpeg7engine.extract.motion.grid import Image, contrast_of, logistic, middle, side_of, spread

_EVEN = 0.3  # motion evidence that says neither object nor background
_CHANGED = 2.5  # times the frame's usual change, likewise
_SLIP = 0.1  # share of the local contrast that imperfect alignment adds to that
_PLAIN = 60.0  # grey levels of local contrast at which a lack of change is half believed
_MOST = 1.5  # the most that change counts, as the log of a ratio
# Log odds for one unit of each clue.
_MOTION, _CHANGE, _BEHIND, _NEIGHBOURS = 6.0, 1.0, 1.7, 2.0
_NEIGHBOURHOOD = 0.02  # picture sides
_STEADYING = 0.12  # seconds over which the first round's answer is averaged, when many follow
_DECIDING = 10.0  # steepness with which that average is pushed back towards yes or no


def object_odds(glimpses: Sequence[Glimpse], rounds: int, remember: bool) -> list[Image]:
    """Each round learns the looks of objects and background from the answer of the round before."""
    fixed = [_MOTION * (evidence - _EVEN) for evidence in motion_evidence(glimpses)]
    if max(odds.max() for odds in fixed) < 0:
        return fixed
    chances = [logistic(3 * odds) for odds in fixed]
    noises, contrasts = [], []
    for glimpse, base in zip(glimpses, fixed, strict=True):
        change = glimpse.change
        noises.append(middle(change[::3, ::3]))
        contrasts.append(contrast_of(glimpse.picture))
        telling = contrasts[-1] / (contrasts[-1] + _PLAIN)  # a plain surface can move without changing
        base += _CHANGE * np.clip(
            np.log((change + 1) / (_CHANGED * (noises[-1] + 1) + _SLIP * contrasts[-1])), -telling, _MOST
        )
    colours = Colours(glimpses)
    reach = _NEIGHBOURHOOD * side_of(fixed[0])
    for turn in range(rounds):
        if turn == 1 and remember:
            for base, more in zip(fixed, background_odds(glimpses, chances, noises, contrasts), strict=True):
                base += _BEHIND * more
        found = colours.odds(chances)
        for odds, base, chance in zip(found, fixed, chances, strict=True):
            odds += base + _NEIGHBOURS * (spread(chance, reach) - 0.5)
        if turn < rounds - 1:
            chances = [logistic(odds) for odds in found]
            if turn == 0 and rounds > 3:
                chances = along_flow(chances, glimpses, _STEADYING)
            chances = [logistic(_DECIDING * (chance - 0.5)) for chance in chances]
    return found
