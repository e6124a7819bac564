"""Masks the hands and other zones that a viewer cannot see."""

from boardcore.engine.play.table cimport Table
from boardcore.engine.schema.pools cimport Zone

from boardcore.engine.schema.marks import Unseen


def masked(Table table not None, int viewer, stand_in=Unseen):
    cdef Zone zone
    if not 0 <= viewer <= table.layout.players:
        raise IndexError(viewer)
    table.layout.check_shape(table.state)
    state = table._engine.copier.copy(table.state, None)
    for zone in table.layout.zones:
        if not table._known.sight[zone.number] >> viewer & 1:
            if zone.optional and zone.value(state) is None:
                continue
            size = zone.size(state)
            top = zone.read(state)[-1] if zone.top_shown and size else None
            zone.write(state, stand_in(size, top))
    return state
