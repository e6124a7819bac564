"""The gallery's tile-laying game, against rules that search the board afresh at every turn."""

from collections import Counter

import pytest

import boardcore as bc
from tests.growing.games import MEADOWS, positions

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
TERRAINS = {"field": "abcd", "road": "rstu", "town": "TU", "mill": "M"}
TERRAIN = {letter: terrain for terrain, letters in TERRAINS.items() for letter in letters}


class PlainMeadows:
    """It knows only the tiles' letters, and the moves that it is told."""

    def __init__(self, players):
        self.tiles, self.rims, self.followers = {}, {}, {}
        self.lines = [Counter() for _ in range(players)]

    def lay(self, cell, tile, turn):
        letters = tile.rim.replace(" ", "")
        self.tiles[cell], self.rims[cell] = tile, letters[-3 * turn :] + letters[: -3 * turn]

    def part(self, x, y, name):
        tile, terrain = self.tiles[x, y], name.rstrip("234")
        letters = [c for c in dict.fromkeys(tile.rim + tile.inside) if TERRAIN.get(c) == terrain]
        return (x, y), letters[int(name[len(terrain) :] or 1) - 1]

    def flood(self, part):
        found, closed = [part], True
        for (x, y), letter in found:
            for n in (n for n, here in enumerate(self.rims[x, y]) if here == letter):
                near = x + STEPS[n // 3][0], y + STEPS[n // 3][1]
                if near not in self.rims:
                    closed = False
                    continue
                other = self.rims[near][(n // 3 + 2) % 4 * 3 + 2 - n % 3]
                assert TERRAIN[other] == TERRAIN[letter]
                if (near, other) not in found:
                    found.append((near, other))
        return frozenset(found), closed

    def worth(self, part):
        """Its points, and whether it is finished."""
        (members, closed), ((x, y), letter) = self.flood(part), part
        tiles = len({cell for cell, _ in members})
        if TERRAIN[letter] == "mill":
            around = sum(max(abs(x - a), abs(y - b)) == 1 for a, b in self.tiles)
            return around, around == 8
        if TERRAIN[letter] == "road":
            return tiles, closed
        if TERRAIN[letter] == "town":
            marks = sum(self.tiles[cell].marks.count(own) for cell, own in members)
            return (tiles + marks) * (1 + closed), closed
        towns = {
            self.flood((cell, beside))
            for cell, own in members
            for n, here in enumerate(self.rims[cell])
            for beside in (self.rims[cell][n - 1], self.rims[cell][(n + 1) % 12])
            if here == own and TERRAIN[beside] == "town"
        }
        return 3 * sum(whole for _, whole in towns), False

    def score(self, at_the_end=False):
        for part in list(self.followers):
            points, finished = self.worth(part)
            if part in self.followers and (finished or at_the_end):
                here = self.flood(part)[0] & self.followers.keys()
                counts = Counter(self.followers.pop(each) for each in here)
                for seat in (seat for seat, n in counts.items() if n == max(counts.values())):
                    self.lines[seat][TERRAIN[part[1]] if at_the_end else "finished"] += points


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 5])
def test_its_scores_agree_with_a_flood_fill(players):
    game, earned = bc.load(MEADOWS, players), Counter()
    assert len(game.tiles) == 72
    for seed in range(6):
        *_, (match, _) = positions(game, seed)
        again, plain = game.start(seed), PlainMeadows(players)
        plain.lay((0, 0), *again.state.land[0, 0])
        for seat, action in match.history:
            if hasattr(action, "cell"):
                plain.score()
                assert again.state.points == [lines["finished"] for lines in plain.lines]
                placed = Counter(plain.followers.values())
                assert again.state.followers == [7 - placed[n] for n in range(players)]
                plain.lay(action.cell, game.tiles[again.state.drawn[0]], action.turn)
            elif action != bc.PASS:
                part = plain.part(*action.part)
                assert plain.flood(part)[0].isdisjoint(plain.followers)
                plain.followers[part] = seat
            again.play(seat, action)
        plain.score()
        plain.score(at_the_end=True)
        assert [Counter(lines) for lines in match.result.breakdown] == plain.lines
        earned += sum(plain.lines, Counter())
    assert earned.keys() == {"finished", *TERRAINS}


def test_a_game_that_runs_in_a_line_has_ids_to_the_end():
    game = bc.load(MEADOWS, 2)
    match = game.start(1)
    while not match.over:
        [seat] = match.to_act
        legal = list(match.actions(seat))
        assert [game.action_from_id(game.action_id(a, match), match) for a in legal] == legal
        match.play(seat, max(legal, key=lambda action: getattr(action, "cell", ())))
    assert max(match.state.land.cells)[0] > 45
