# cython: auto_pickle=False
"""A sample: a copy of a table with a guess in the place of all that one viewer cannot see."""

from boardcore.engine.flow.frames cimport Question
from boardcore.engine.play.log cimport FENCE
from boardcore.engine.play.seeing.recollection cimport recollected
from boardcore.engine.play.table cimport Table
from boardcore.engine.rng cimport Rng
from boardcore.engine.schema.pools cimport Pool
from boardcore.engine.secrets.sampling cimport forget_others, redeal_pool, reroll_values
from boardcore.engine.secrets.world_dealing cimport WorldDealer

from boardcore.engine.play.seeing.view import make_view
from boardcore.errors import RulesError

cdef enum:
    MOST_TRIES = 20_000


cdef Table sampled(Table table, int viewer, Rng rng):
    cdef Table twin = table.copy()
    cdef int seat, players = table.layout.players
    table.layout.check_shape(table.state)
    twin.rng, twin.is_sample = rng, True
    twin.check_orders()
    deal_until_possible(twin, viewer)
    forget_others(twin._known, twin.state, viewer)
    twin.note_orders()
    twin.note(FENCE, 0, viewer, None)
    for seat in range(players):
        if seat != viewer:
            twin.steps[seat] = 0  # how many sealed actions a seat has made is its secret
            twin.told[seat] = twin.told[players]
    if twin.at is not None and twin.at.answers is not None:
        answer_afresh(twin, viewer)
    return twin


cdef int deal_until_possible(Table twin, int viewer) except -1:
    cdef int _, players = twin.layout.players
    cdef Pool pool
    cdef WorldDealer dealer
    game, view = twin.game, None
    if twin.layout.dealt:
        view = make_view(twin, None if viewer == players else viewer)
    for _ in range(MOST_TRIES):
        for pool in twin.layout.pools.values():
            dealer = recollected(twin.log, pool, twin.state, viewer)
            if dealer is None or not dealer.deal(twin._known, twin.state, viewer, twin.rng):
                redeal_pool(twin._known, twin.state, pool, viewer, twin.rng)
        reroll_values(twin._known, twin.state, viewer, twin.rng, game, view)
        for narrowing in game._narrowings:
            narrowing.guess(twin._known, twin.state, viewer, players, twin.rng)
        if not twin._engine.validates_samples or not twin._known.hides_from(viewer):
            return 0
        problem = next(iter(game.validate(twin.state) or ()), None)
        if problem is None:
            return 0
    raise RulesError(
        f"validate() refused {MOST_TRIES:,} samples in a row, the last because {problem}: "
        "give the secret a function that deals it, with Hidden(deal=...)"
    )


cdef int answer_afresh(Table twin, int viewer) except -1:
    """Another seat that has given its sealed answer gives a random one."""
    cdef Question question = twin.at
    cdef int seat
    question.answers = tuple([
        question.answers[seat] if seat == viewer else () for seat in range(twin.layout.players)
    ])
    for seat in question.asked:
        if seat != viewer and seat not in question.waiting:
            while not twin.seal(question, seat, twin.rng.choice(twin.offered(seat))):
                pass
    return 0
