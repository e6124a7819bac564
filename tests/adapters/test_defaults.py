"""Every adapter gives the same observation by default, so a model moves between them."""

import pytest

import boardcore as bc
from boardcore import arena
from boardcore.bots import Turn
from tests.adapters.fair import Fair

np = pytest.importorskip("numpy")

from boardcore.adapters.batch import Batch  # noqa: E402
from boardcore.adapters.encoding import Encoder  # noqa: E402
from boardcore.adapters.policy import policy_bot  # noqa: E402

FAIR = bc.load(Fair, 3)
CHOICES = pytest.mark.parametrize(
    ("keywords", "words"),
    [({}, ("relative", "compact", "memory", "traits")), ({"observation": "plain"}, ())],
)


@CHOICES
@pytest.mark.parametrize(
    "maker",
    ["batch.Batch", "gymnasium.env", "gymnasium.vector_env", "pettingzoo.env", "openspiel.load"],
)
def test_an_environment(maker, keywords, words):
    module, name = maker.split(".")
    adapter = pytest.importorskip(f"boardcore.adapters.{module}", exc_type=ImportError)
    assert getattr(adapter, name)(FAIR, **keywords).encoder.observation == words


@CHOICES
def test_a_policy_and_the_decisions_of_a_run(keywords, words):
    seen, rows, encoder = [], [], Encoder(FAIR, observation=words)
    bot = policy_bot(lambda vector, mask: seen.append(vector) or mask.argmax(), **keywords)
    bot().choose(Turn(FAIR.start(0), 1, bc.Rng(0)))
    assert np.array_equal(seen[0], encoder.observe(FAIR.start(0), 1))
    arena.simulate(FAIR, "random", games=1, workers=1, on_row=rows.append)
    first = arena.decisions(rows, FAIR, **keywords).observations[0]
    assert np.array_equal(first, encoder.observe(FAIR.start(rows[0].seed), 0))


def test_a_bare_encoder_is_plain_and_encodes_a_view():
    encoder, match = Encoder(FAIR), FAIR.start(0)
    assert encoder.observation == ()
    assert np.array_equal(encoder.encode(match.view(1)), encoder.observe(match, 1))


def test_plain_goes_with_no_other_word():
    with pytest.raises(bc.LoadError, match="both plain and memory"):
        Batch(FAIR, observation="memory plain")
