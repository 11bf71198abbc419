"""Repeated work as a map over a pure function, in this process or on any executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import batched, chain

from glassware.core.progress import track_progress


def map_items[T, R](
    function: Callable[[T], R], items: Sequence[T], executor: Executor | None, label: str
) -> list[R]:
    """Return [function(item) for item in items], and report progress under `label`."""
    results = executor.map(function, items) if executor else map(function, items)
    return list(track_progress(results, label, len(items)))


def map_batches[T, R](
    function: Callable[[Sequence[T]], list[R]],
    items: Sequence[T],
    batch_size: int,
    executor: Executor | None,
    label: str,
) -> list[R]:
    """Return the concatenated results for batches of the items, each of which is one task."""
    batches = list(batched(items, batch_size, strict=False))
    return list(chain.from_iterable(map_items(function, batches, executor, label)))
