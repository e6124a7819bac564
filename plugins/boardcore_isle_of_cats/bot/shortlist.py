"""The few of a tile's hundreds of placements that are worth evaluating. For bots."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from heapq import nlargest

import boardcore as bc
from boardcore.grid import Placement, Polyomino

from ..actions import Place, Play, Rescue, Take, TakeOshax
from ..components import Colour
from ..rules.anytime import PlayAnytimeOrPass
from ..rules.flow import DAYS
from ..rules.placing import MapBonus, OptionalTreasure, PlaceTile, held_tile, room_on
from ..rules.rare_finds import FirstTreasure
from ..rules.rescue import FISH_TO_LURE
from ..state import Table
from .aims import Aims, aims_of, pulls
from .outlook import SMALLEST_CAT, Cargo, cargo_of

FOR_A_CAT = 5
FOR_A_TREASURE = 3
"""How many placements are listed."""
CATS = 5
OSHAX = 4
TREASURES = 2
"""How many cats, Oshax with a colour, and treasures of each kind."""


@lru_cache(maxsize=256)
def _best_spots(
    cargo: Cargo, shape: Polyomino, drawn: str, colour: Colour | None, apart: bool, aims: Aims
) -> list[tuple[float, Placement]]:
    """The best placements by a quick count, with their scores.

    `drawn` keeps apart equal shapes whose orientations are numbered differently.
    """
    count = FOR_A_CAT if colour else FOR_A_TREASURE
    spots = shape.placements(*room_on(cargo.covered, apart))
    leaders = spots.best(2 * count, **pulls(cargo, colour, aims))
    # Pockets are slower to find, so only the leaders are checked for them.
    losses = spots.scores(
        pockets=[(cargo.roomy, SMALLEST_CAT, -0.8)], among=[spot for _, spot in leaders]
    )
    ranked = [
        (score + loss, spots.index(spot), spot)
        for (score, spot), loss in zip(leaders, losses, strict=True)
    ]
    return [(score, spot) for score, _, spot in sorted(ranked, reverse=True)[:count]]


def _finder(t: Table, seat: int) -> Callable[[str, Colour | None], list[tuple[float, Placement]]]:
    """Gives a seat's best placements of a tile, by its name and colour."""
    game, player = t.game, t.state.players[seat]
    aims = aims_of(t, seat)
    cargo, apart = cargo_of(game, player.boat, player.placed), player.may_place_apart
    return lambda name, colour: _best_spots(cargo, game.shapes[name], name, colour, apart, aims)


def _may_pass(t: Table) -> bool:
    """A pass is listed only where a cat can do harm: against the sister, and on the last day."""
    if sister := t.state.sister:
        # At a window before her turn, the evaluation cannot tell that the player has passed.
        return t.game.options.anytime_windows == "phases" or not sister.to_play
    return t.count("day") == DAYS


def _cats(t: Table, seat: int, actions: bc.Actions) -> list[bc.Action]:
    """The best rescues, each by its best placement and its price, and then all else."""
    game, state = t.game, t.state
    fish = 0 if game.mode == "family" else 0.9 if t.count("day") < DAYS else 0.45
    spots, aims, rescues, others = _finder(t, seat), aims_of(t, seat), [], []
    for action in actions:
        if isinstance(action, Rescue):
            colour = game.tiles[t.find(state.field(action.field), action.cat)].colour
            assert colour
            score = spots(action.cat, colour)[0][0] + aims.colours[colour]
            score -= fish * FISH_TO_LURE[action.field]
            rescues.append((score, action))
        else:
            others.append(action)
    rescues.sort(key=lambda rescue: -rescue[0])
    if rescues and not _may_pass(t):
        others.remove(bc.PASS)
    return [*(action for _, action in rescues[:CATS]), *others]


def _treasures(t: Table, seat: int, actions: bc.Actions) -> list[bc.Action]:
    """The rare and the common treasures that fit best, and then all else but cards."""
    spots, rares = _finder(t, seat), t.labels(t.state.rares)
    takes = [action for action in actions if isinstance(action, Take)]
    takes.sort(key=lambda take: -spots(take.treasure, None)[0][0])
    rare = [take for take in takes if take.treasure in rares]
    common = [take for take in takes if take.treasure not in rares]
    others = [action for action in actions if not isinstance(action, Take | Play)]
    return [*rare[:TREASURES], *common[:TREASURES], *others]


def _without_cards(actions: bc.Actions) -> list[bc.Action]:
    """Bots save anytime cards for windows and turns: trying each at each question is too dear."""
    return [action for action in actions if not isinstance(action, Play)]


def shortlist(t: Table, seat: int, actions: bc.Actions) -> Iterable[bc.Action] | None:
    match t.question:
        case PlaceTile(colour=colour):
            return [Place(*spot) for _, spot in _finder(t, seat)(held_tile(t).name, colour)]
        case bc.Wait(name="rescue-cat" | "rescue-another" | "take-cat"):
            return _cats(t, seat, actions)
        case bc.Wait(name="choose-oshax"):
            takes = [action for action in actions if isinstance(action, TakeOshax)]
            spots, colours = _finder(t, seat), aims_of(t, seat).colours
            return nlargest(
                OSHAX, takes, key=lambda a: spots(a.oshax, a.colour)[0][0] + colours[a.colour]
            )
        case MapBonus() | FirstTreasure() | bc.Wait(name="first-small-treasure"):
            # With the pass last, so that a cat is valued together with its bonus.
            return _treasures(t, seat, actions)
        case OptionalTreasure():
            return sorted(_treasures(t, seat, actions), key=lambda action: action != bc.PASS)
        case PlayAnytimeOrPass() | bc.Wait(name="play-rare-find" | "finish-rare-find"):
            return None
    if t.game.at_any_question:
        return sorted(_without_cards(actions), key=lambda action: action not in (bc.DONE, bc.PASS))
    return None
