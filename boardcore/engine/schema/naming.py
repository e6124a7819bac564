"""What the names in a declaration stand for: one zone or a dict of them, and items' labels."""

from collections.abc import Iterable
from functools import lru_cache

from boardcore.engine.schema.pools import Layout, Pool, Zone
from boardcore.errors import RulesError
from boardcore.support.messages import one_of, quoted


@lru_cache(maxsize=512)
def zones_named(layout: Layout, name: str, seat: int) -> tuple[Zone, ...]:
    """The seat's zone of that name, or each of its zones in the dict of that name."""
    piles = [z for z in layout.zones if z.field.startswith(f"{name}[") and z.owner in (None, seat)]
    return tuple(piles) or (layout.named(name, seat),)


def check_labels(labels: Iterable[object], pools: Iterable[Pool | None]) -> None:
    known = dict.fromkeys(label for pool in pools if pool for label in pool.labels.values())
    for label in labels:
        if label not in known:
            raise RulesError(f"no item has the label {quoted(label)}: {one_of(label, known)}")
