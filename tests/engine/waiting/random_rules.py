"""Writes random rules that wait, for comparing the engine with Python's own coroutines."""

import random

HEAD = """
from collections import Counter
from typing import Annotated

from msgspec import Struct

import boardcore as bc


class Unit(Struct):
    power: int


class Card(Struct, frozen=True):
    value: int


class State(Struct):
    units: bc.Shared[list[Unit]]
    secrets: Annotated[list[int], bc.Hidden("secrets")]
    trail: list[int] = []


class Say(bc.Action):
    number: Annotated[int, bc.Among(range(4))]


CARDS = [Card(value) for value in range(4)]


class Random(bc.Game):
    name = "random"
    player_counts = (2,)

    def setup(self, rng):
        return State([Unit(1), Unit(2), Unit(3)], [1, 2, 3])

    def flow(self):
        return self.play

    def score(self, state, seat):
        return {"trail": sum(state.trail)}

    async def play(self, t):
        for lap in range(2):
            t.state.trail.append(await rule0(t, lap, [], t.state.units[lap]))
"""
RULES = 3
VALUES = (
    "a",
    "b",
    "c",
    "unit.power",
    "len(mine)",
    "card.value",
    "sum(mine) % 5",
    "(a + b) % 4",
    "tally[1]",
    "helper(2)",
    "t.state.units[0].power",
    "1",
    "2",
)


class Writer:
    def __init__(self, seed):
        self.rng, self.loops = random.Random(seed), 0

    def program(self):
        return HEAD + "".join(map(self.rule, range(RULES)))

    def rule(self, number):
        self.number = number
        lines = [
            "b = c = 0",
            "card, tally, alias = CARDS[0], Counter(), mine",
            "def helper(x):",
            "    return (x + b) % 3",
            *self.block(0, False),
            *self.block(0, False),
            "return (a + b + c + card.value + len(alias)) % 9",
        ]
        return f"\n\nasync def rule{number}(t, a, mine, unit):\n" + "".join(
            f"    {line}\n" for line in lines
        )

    def value(self):
        return self.rng.choice(VALUES)

    def wait(self):
        v, kind = self.value, self.rng.random()
        if kind < 0.3 and self.number + 1 < RULES:
            callee = f"rule{self.rng.randrange(self.number + 1, RULES)}"
            return f"(await {callee}(t, {v()}, mine, {self.rng.choice(['', 'unit='])}unit))"
        if kind < 0.4:
            options = f"lambda seat: Say.each(range(1 + (seat + {v()}) % 4))"
            return f"(await t.ask_all((1, 0), {options}))[{v()} % 2].number"
        return f"(await t.ask({v()} % 2, Say.each(range(1 + {v()} % 4)))).number"

    def expression(self):
        v, w = self.value, self.wait
        return self.rng.choice(
            [
                v,
                v,
                w,
                lambda: f"({w()} + {v()}) % 7",
                lambda: f"({v()} + {w()}) % 7",
                lambda: f"({v()} and {w()})",
                lambda: f"({w()} or {w()} or {v()})",
                lambda: f"({w()} if {v()} % 2 else {v()})",
                lambda: f"int(not {w()})",
                lambda: f"max({v()}, {w()}, {w()}) % 5",
                lambda: f"(a + (a := {w()})) % 6",
                lambda: f"int({v()} < {w()} <= 2)",
                lambda: f"[{v()}, {w()}][{w()} % 2] % 6",
            ]
        )()

    def block(self, depth, in_loop):
        lines = []
        for _ in range(self.rng.randint(1, 3)):
            compound = depth < 3 and self.rng.random() < 0.4
            lines += self.compound(depth + 1, in_loop) if compound else self.simple(in_loop)
        return lines

    def simple(self, in_loop):
        name, v, e = self.rng.choice("abc"), self.value, self.expression
        jump = self.rng.choice(["break", "continue"]) if in_loop else "pass"
        return self.rng.choice(
            [
                lambda: [f"{name} = {e()}"],
                lambda: [f"{name} += {self.wait()}"],
                lambda: [f"mine.append({e()})"],
                lambda: [f"t.state.trail.append({e()})"],
                lambda: ["t.state.trail.append(a * 100 + b * 10 + c)"],
                lambda: [f"unit.power += {v()} % 3", f"unit = t.state.units[{v()} % 3]"],
                lambda: [f"card = CARDS[{v()} % 4] if a else Card(b)"],
                lambda: ["t.state.units.append(t.state.units.pop(0))"],
                lambda: [f"t.state.units[{v()} % 3] = Unit({v()} % 5)"],
                lambda: [f"tally[{v()} % 2] += 1"],
                lambda: [f"alias = {self.rng.choice(['mine', 'list(mine)', 't.state.trail'])}"],
                lambda: [f"if {v()} % 2: {jump}"],
                lambda: [f"if {v()} == 2: return {e()}"],
                lambda: ["try:", "    late += 1", "except NameError:", "    late = c = 3"],
            ]
        )()

    def compound(self, depth, in_loop):
        name, v, e = self.rng.choice("abc"), self.value, self.expression
        self.loops += 1
        count = f"count{self.loops}"

        def body(loops=in_loop, indent=1):
            return ["    " * indent + line for line in self.block(depth, loops)]

        def otherwise():
            return ["else:", *body()] if self.rng.random() < 0.4 else []

        def loop(test):
            return [
                f"{count} = 0",
                f"while {test}:",
                f"    {count} += 1",
                *body(True),
                *otherwise(),
            ]

        over = self.rng.choice([f"range({e()} % 3)", "[a, b]", "(1, c)", "dict.fromkeys([a, b])"])
        return self.rng.choice(
            [
                lambda: [f"if {e()} > 1:", *body(), *otherwise()],
                lambda: [f"for {name} in {over}:", *body(True), *otherwise()],
                lambda: ["for unit in t.state.units:", *body(True)],
                lambda: loop(f"{count} < 2"),
                lambda: loop(f"{count} < 3 and {self.wait()}"),
                lambda: [
                    f"match {e()}, {v()}:",
                    "    case 0, _:",
                    *body(indent=2),
                    "    case b, _ if b < 3:",
                    *body(indent=2),
                    *(["    case _:", *body(indent=2)] if self.rng.random() < 0.5 else []),
                ],
            ]
        )()


def program(seed):
    return Writer(seed).program()
