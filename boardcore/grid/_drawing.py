"""The way from the compiled classes to `render`, which is imported only when something is drawn."""

from collections.abc import Sequence


def svg(thing: object) -> str:
    from boardcore.render.vector.notebook import sketch

    return sketch(thing)


def positions(places: int, edges: Sequence[tuple[int, int]]) -> list[tuple[float, float]]:
    from boardcore.render.graph_layout import lay_out

    return lay_out(places, edges)
