"""The automatic steps between rounds: migration, awards, income and the start marker."""

import boardcore as bc
from boardcore import Text

from ..state import Table
from .scoring import in_gallery

MIGRATION_ROUNDS = (4, 5, 6)
AWARD_ROUNDS = (4, 6)


class Awarded(bc.Event):
    """An award was given: each seat's points."""

    species: str
    """The species that the award was for."""
    points: tuple[int, ...]
    """What each seat won."""

    def __str__(self) -> str:
        shares = [
            Text("{n} point to {who}", "{n} points to {who}", n=points, who=Text.seat(seat))
            for seat, points in enumerate(self.points)
        ]
        return Text("The {species} award gives {shares}", species=self.species, shares=shares)


class Migrated(bc.Event):
    """The animals on these cells went back to the supply."""

    cells: tuple[tuple[int, int], ...]
    """The cells that were emptied."""

    def __str__(self) -> str:
        if not self.cells:
            return Text("The Great Migration passes, and no animal leaves")
        return Text(
            "The Great Migration takes {n} animal off the map",
            "The Great Migration takes {n} animals off the map",
            n=len(self.cells),
        )


def not_the_first(t: Table) -> bool:
    return t.count("round") > 1


def advance_round(t: Table) -> None:
    t.state.round += 1


def great_migration(t: Table) -> None:
    if t.state.round in MIGRATION_ROUNDS:
        for number in t.draw(t.state.migrations, t.state.past_migrations):
            card = t.game.migrations[number]
            path = card.brown | card.blue if t.game.players == 4 else card.brown
            t.emit(Migrated(tuple(path & t.state.occupied)))
            t.state.animals = [cells - path for cells in t.state.animals]
            t.state.occupied -= path


def award_points(counts: list[int]) -> list[int]:
    """The highest count scores double, and the next lower one scores itself. Ties all score."""
    first, *lower = sorted(set(counts), reverse=True)
    return [2 * n if n == first else n if n == lower[0] else 0 for n in counts]


def give_award(t: Table) -> None:
    if t.state.round in AWARD_ROUNDS:
        species = t.state.awards[AWARD_ROUNDS.index(t.state.round)]
        counts = [
            in_gallery(t.game, player, species) + in_gallery(t.game, player, "animal")
            for player in t.state.players
        ]
        award = Awarded(species, tuple(award_points(counts)))
        t.emit(award)
        for player, points in zip(t.state.players, award.points, strict=True):
            player.award_points += points


def income(t: Table) -> None:
    game = t.game
    for player in t.state.players:
        player.coins += game.options.income[t.state.round - 1] + game.perk(player, "coin")
        player.food += in_gallery(game, player, "food") + game.perk(player, "food")
        player.sfx += in_gallery(game, player, "sfx") + game.perk(player, "sfx")


def pass_start_marker(t: Table) -> None:
    t.state.order = t.state.order.rotated()
