import pickle
from collections import Counter
from itertools import permutations

import pytest

import boardcore as bc

WORD = 2**64 - 1


def xoshiro(words):
    """The published algorithm, in plain Python."""

    def rotate(x, bits):
        return (x << bits | x >> 64 - bits) & WORD

    a, b, c, d = words
    while True:
        yield rotate(b * 5 & WORD, 7) * 9 & WORD
        a, b, c, d = a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17 & WORD), rotate(d ^ b, 45)


def test_it_is_xoshiro256_star_star():
    rng = bc.Rng(7)
    reference = xoshiro([int(rng.getstate()[i : i + 16], 16) for i in range(0, 64, 16)])
    assert [rng.random() for _ in range(100)] == [
        (next(reference) >> 11) / 2**53 for _ in range(100)
    ]


def test_seeds_mean_what_they_meant():
    """Every saved match depends on these numbers."""
    assert bc.Rng(0).shuffled(range(10)) == [7, 6, 4, 0, 1, 8, 3, 9, 2, 5]
    assert bc.Rng(2**200 + 1, "bots").sample(range(100), 4) == [19, 75, 79, 47]


def test_seeds_and_streams_differ():
    states = {
        bc.Rng(s, stream).getstate() for s in (0, 1, 2**64, 2**255, None) for stream in ("", "x")
    }
    assert len(states) == 10


def test_shuffles_and_dice_are_even():
    rng = bc.Rng(1)
    orders = Counter(tuple(rng.shuffled("abc")) for _ in range(6000))
    rolls = Counter(rng.roll() for _ in range(6000))
    assert (set(orders), set(rolls)) == (set(permutations("abc")), {1, 2, 3, 4, 5, 6})
    assert all(880 < count < 1120 for count in [*orders.values(), *rolls.values()])


def test_it_pickles_in_mid_stream():
    rng = bc.Rng(1)
    rng.random()
    assert pickle.loads(pickle.dumps(rng)).random() == rng.random()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: bc.Rng(-1),
        lambda: bc.Rng(2**256),
        lambda: bc.Rng("7"),
        lambda: bc.Rng(1.5),
        lambda: bc.Rng(0).choice([]),
        lambda: bc.Rng(0).randrange(0),
        lambda: bc.Rng(0).sample([1], 2),
        lambda: bc.Rng(0).setstate("0" * 64),
    ],
)
def test_misuse_is_an_error(misuse):
    with pytest.raises(bc.BoardcoreError):
        misuse()
