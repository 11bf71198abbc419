"""Cuthill and McKee's order of a graph's points, in which its matrix is banded."""

from collections.abc import Callable, Collection

from glassware.core.progress import track_progress

# Given a point and some candidates, returns those that are its neighbours, in the order to visit.
type NeighbourSearch = Callable[[int, Collection[int]], list[int]]


def _search_breadth_first(
    start: int, unvisited: set[int], list_neighbours: NeighbourSearch
) -> tuple[list[int], list[int]]:
    """Move the points that `start` reaches out of `unvisited`, and return them in visiting order.

    Also return the position of each point's parent, which is its first neighbour in that order.
    """
    order, parents = [start], [0]
    unvisited.remove(start)
    for position, i in enumerate(order):
        children = list_neighbours(i, unvisited)
        unvisited.difference_update(children)
        order += children
        parents += [position] * len(children)
    return order, parents


def order_into_band(size: int, list_neighbours: NeighbourSearch) -> tuple[list[int], list[int]]:
    """Return a new order of the points, and the index of each one's first neighbour in that order.

    Neighbours get nearby indices, and each connected component gets consecutive ones. One search
    finds a component and a point at its periphery, and a second search from there orders it.
    """
    order: list[int] = []
    band_starts: list[int] = []
    unvisited = set(range(size))
    for i in track_progress(range(size), "ordering points"):
        if i in unvisited:
            component, _ = _search_breadth_first(i, unvisited, list_neighbours)
            component, parents = _search_breadth_first(
                component[-1], set(component), list_neighbours
            )
            band_starts += [len(order) + parent for parent in parents]
            order += component
    return order, band_starts


def label_connected_components(band_starts: list[int]) -> list[int]:
    """Return each point's component. A new one begins at a point with no earlier neighbour."""
    labels, component = [], -1
    for i, start in enumerate(band_starts):
        if start == i:
            component += 1
        labels.append(component)
    return labels
