"""All the ways that one pool's hidden items could lie, after what one viewer has seen.

A hidden zone is a stack of *layers*, bottom first. Within a layer the order is unknown, so it is a
bag. Most layers are the same bag in every *world*. Those that are not are in doubt, as after a card
is stolen unseen, and each world has one bag for each of them.

A world's weight is the chance of the blind draws that lead to it. Times the number of ways to hand
the hidden labels out to its items, that is its chance exactly, since all opening deals are
equally likely. The truth always fits some world. If there get to be too many, they are loosened
into one, which keeps how many of each set of labels each layer has at the least.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from boardcore.engine.secrets import bags
from boardcore.engine.secrets.bags import Bag, Outcomes, bag_of

# A world costs more to keep, and tells less, the more labels there are: this allows 20,000 worlds
# for 5 labels, 3,472 for 12, and 184 for 52.
_BUDGET = 500_000
_MOST_WORLDS, _FEWEST_WORLDS = 20_000, 32
# So many outcomes of a draw may come to the same worlds.
_OVERLAP = 4


class Untraceable(Exception):
    """The worlds cannot be followed any further, so what the rows say must do."""


class PileLayer(NamedTuple):
    number: int
    size: int


class Worlds:
    def __init__(
        self, hidden: list[int], zones: dict[int, tuple[int, int]], *, may_loosen: bool
    ) -> None:
        """`hidden` counts each label's unseen items. A zone has a size, and labels that it allows.

        Without `may_loosen`, too many worlds are `Untraceable`.
        """
        self.hidden = hidden
        self.sure: dict[int, Bag] = {}
        """By a layer's number."""
        self.doubtful: tuple[int, ...] = ()
        self.weights: dict[tuple[Bag, ...], float] = {(): 1}
        """For each world: its bag for each doubtful layer."""
        self.stacks: dict[int, tuple[PileLayer, ...]] = dict.fromkeys(zones, ())
        self._most = max(_FEWEST_WORLDS, min(_MOST_WORLDS, _BUDGET // max(len(hidden), 1) ** 2))
        self._may_loosen, self._layers = may_loosen, 0
        self._gone = 0  # the labels that some bag may still allow, though none is hidden
        unseen = sum(1 << label for label, count in enumerate(hidden) if count)
        for zone, (size, allowed) in zones.items():
            if size:
                self.stacks[zone] = (self._layer(size, bag_of([(unseen & allowed, size)])),)

    def copy(self) -> "Worlds":
        twin = copy(self)
        twin.hidden, twin.sure, twin.stacks = self.hidden[:], dict(self.sure), dict(self.stacks)
        return twin

    def size(self, zone: int) -> int:
        return sum(layer.size for layer in self.stacks[zone])

    # What a viewer sees happen.

    def shuffled(self, zone: int) -> None:
        self.stacks[zone] = self._merged(self.stacks[zone])

    def taken_unseen(self, zone: int, count: int, *, from_top: bool) -> tuple[PileLayer, ...]:
        """Some items leave a zone. Their layers are in the order that they lay in."""
        if not from_top and count < self.size(zone):
            self.shuffled(zone)
        self.stacks[zone], taken = self._cut(self.stacks[zone], self.size(zone) - count)
        return taken

    def seen_at(self, zone: int, place: int, label: int) -> None:
        """The item at one place comes into sight, and leaves."""
        below, rest = self._cut(self.stacks[zone], place, evenly=False)
        if not rest:
            raise Untraceable
        layer, above = rest[0], rest[1:]
        inside = place - sum(each.size for each in below)
        if 0 < inside < layer.size - 1:
            before, (layer,) = self._cut((layer,), inside)
            below += before
        self.stacks[zone] = (*below, *self._found(layer, label, by_chance=True), *above)

    def seen_leaving(self, zone: int, label: int, *, by_chance: bool) -> None:
        """An item leaves from a place that is not told."""
        stack = self.stacks[zone]
        holders = [n for n, layer in enumerate(stack) if self._may_hold(layer, 1 << label)]
        if not holders:
            raise Untraceable
        below, above = stack[: holders[0]], stack[holders[-1] + 1 :]
        [layer] = self._merged(stack[holders[0] : holders[-1] + 1])
        self.stacks[zone] = (*below, *self._found(layer, label, by_chance), *above)

    def hidden_again(self, labels: Sequence[int]) -> tuple[PileLayer, ...]:
        """A layer for each item that goes out of sight."""
        if any(self._gone >> label & 1 for label in labels):
            self._forget_the_gone()
        for label in labels:
            self.hidden[label] += 1
        return tuple(self._layer(1, frozenset([(1 << label, 1)])) for label in labels)

    def put(self, zone: int, layers: tuple[PileLayer, ...], place: int | None) -> None:
        """With no place, they could be anywhere in the zone."""
        if place is None:
            self.stacks[zone] = self._merged((*self.stacks[zone], *layers))
        else:
            below, above = self._cut(self.stacks[zone], place)
            self.stacks[zone] = (*below, *layers, *above)

    def narrow(self, layers: Iterable[PileLayer], allowed: int) -> None:
        for layer in layers:
            self._change([layer], [layer], partial(bags.narrowed, allowed=allowed))

    def holds_one_of(self, zone: int, labels: int) -> None:
        self.shuffled(zone)
        if not (stack := self.stacks[zone]):
            raise Untraceable
        self._change(stack, stack, partial(bags.found_by_looking, wanted=labels, leaves=False))

    # Layers.

    def _layer(self, size: int, bag: Bag | None = None) -> PileLayer:
        self._layers += 1
        if bag is not None:
            self.sure[self._layers] = bag
        return PileLayer(self._layers, size)

    def _bags(self, layer: PileLayer) -> set[Bag]:
        if layer.number in self.sure:
            return {self.sure[layer.number]}
        index = self.doubtful.index(layer.number)
        return {world[index] for world in self.weights}

    def _may_hold(self, layer: PileLayer, labels: int) -> bool:
        return any(bags.union(bag) & labels for bag in self._bags(layer))

    def _merged(self, layers: tuple[PileLayer, ...]) -> tuple[PileLayer, ...]:
        if len(layers) < 2:
            return layers
        merged = self._layer(sum(layer.size for layer in layers))
        self._change(layers, [merged], bags.joined)
        return (merged,)

    def _cut(
        self, stack: tuple[PileLayer, ...], place: int, *, evenly: bool = True
    ) -> tuple[tuple[PileLayer, ...], tuple[PileLayer, ...]]:
        """The layers below a place, and the rest. `evenly` splits a layer that lies across it."""
        if place < 0:
            raise Untraceable
        for index, layer in enumerate(stack):
            if place < layer.size:
                if place == 0 or not evenly:
                    return stack[:index], stack[index:]
                lower, upper = self._split(layer, layer.size - place)
                return (*stack[:index], lower), (upper, *stack[index + 1 :])
            place -= layer.size
        return stack, ()

    def _split(self, layer: PileLayer, count: int) -> tuple[PileLayer, PileLayer]:
        self._group_the_known(layer)
        ways = max(bags.ways_to_split(bag, count) for bag in self._bags(layer))
        if ways * len(self.weights) > _OVERLAP * self._most:
            self._loosen()
            ways = bags.ways_to_split(self.sure[layer.number], count)
        parts = self._layer(layer.size - count), self._layer(count)
        split = bags.split if ways <= _OVERLAP * self._most else bags.split_roughly
        self._change([layer], parts, partial(split, count=count))
        return parts

    def _group_the_known(self, layer: PileLayer) -> None:
        """Five known cards in any order are five that could each be any of them: one outcome."""
        known = [
            (labels, count)
            for labels, count in bags.common(self._bags(layer))
            if (left := labels & ~self._gone).bit_count() == count and self._are_single(left)
        ]
        if len(known) > 1:
            change = [(labels, -count) for labels, count in known]
            change.append((bags.union(known), sum(count for _, count in known)))
            self._change([layer], [layer], lambda bag: [((bag_of([*bag, *change]),), 1)])

    def _are_single(self, labels: int) -> bool:
        while labels and self.hidden[labels.bit_length() - 1] == 1:
            labels ^= 1 << labels.bit_length() - 1
        return not labels

    def _found(self, layer: PileLayer, label: int, by_chance: bool) -> tuple[PileLayer, ...]:
        if self.hidden[label] == 0:
            raise Untraceable
        found = partial(bags.found_by_chance, label=1 << label)
        if not by_chance and self.hidden[label] > 1:  # with one copy the two agree
            found = partial(bags.found_by_looking, wanted=1 << label, leaves=True)
        left = PileLayer(layer.number, layer.size - 1)
        self._change([layer], [left], found)
        self.hidden[label] -= 1
        if self.hidden[label] == 0:
            self._gone |= 1 << label
            if self.doubtful:
                self._forget_the_gone()
        if left.size == 0:
            del self.sure[left.number]
        return (left,) if left.size else ()

    def _forget_the_gone(self) -> None:
        gone, self._gone = self._gone, 0
        for number in [*self.sure, *self.doubtful]:
            if self._may_hold(layer := PileLayer(number, 0), gone):
                self.narrow([layer], ~gone)

    # Worlds.

    def _change(
        self, old: Sequence[PileLayer], new: Sequence[PileLayer], outcomes: Callable[..., Outcomes]
    ) -> None:
        """In each world, replace the bags of some layers by each of their outcomes."""
        numbers = [layer.number for layer in old]
        sure = {number: self.sure.pop(number) for number in numbers if number in self.sure}
        known: dict[tuple[Bag, ...], Outcomes] = {}
        if len(sure) == len(numbers):
            found = known[tuple(sure.values())] = outcomes(*sure.values())
            if len(found) == 1:
                self.sure.update(zip([layer.number for layer in new], found[0][0], strict=True))
                return
        indexes = {number: index for index, number in enumerate(self.doubtful)}
        others = [index for number, index in indexes.items() if number not in numbers]
        weights: dict[tuple[Bag, ...], float] = {}
        for world, weight in self.weights.items():
            given = tuple([sure[n] if n in sure else world[indexes[n]] for n in numbers])
            if given not in known:
                known[given] = outcomes(*given)
            rest = tuple([world[index] for index in others])
            for made, chance in known[given]:
                weights[rest + made] = weights.get(rest + made, 0) + weight * chance
        self._settle([*(self.doubtful[i] for i in others), *(each.number for each in new)], weights)
        if len(weights) > self._most:
            self._loosen()

    def _settle(self, numbers: list[int], weights: dict[tuple[Bag, ...], float]) -> None:
        """A layer on which all worlds agree is sure again."""
        if not weights:
            raise Untraceable  # as after a rule has reordered a zone by hand, unnoticed
        first, heaviest = next(iter(weights)), max(weights.values())
        differ = [n for n, bag in enumerate(first) if any(world[n] != bag for world in weights)]
        self.sure.update((numbers[n], bag) for n, bag in enumerate(first) if n not in differ)
        self.doubtful = tuple(numbers[n] for n in differ)
        self.weights = {
            tuple([world[n] for n in differ]): weight / heaviest
            for world, weight in weights.items()
        }

    def _loosen(self) -> None:
        if not self._may_loosen:
            raise Untraceable
        for number in self.doubtful:
            self.sure[number] = bags.loosest(self._bags(PileLayer(number, 0)))
        self.doubtful, self.weights = (), {(): 1}
