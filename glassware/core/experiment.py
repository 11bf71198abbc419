"""The interface between an experiment and the command that runs it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from operator import call

from glassware.core.parallel import map_items


@dataclass(frozen=True, slots=True)
class RunSettings:
    """The size of a run, its seed, and the executor of its repeated work."""

    full: bool = False
    seed: int = 0
    executor: Executor | None = None

    def list_seeds(self, classroom_count: int, full_count: int) -> range:
        """Return consecutive seeds that start at `seed`. Their number depends on `full`."""
        return range(self.seed, self.seed + (full_count if self.full else classroom_count))

    def map[T, R](self, function: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
        """Return the function's result for each item, computed on the executor."""
        return map_items(function, items, self.executor, label)

    def start_task[R](self, task: Callable[[], R]) -> Callable[[], R]:
        """Start a task on the executor, if any, and return a function that waits for its result."""
        return partial(next, self.executor.map(call, [task])) if self.executor else task


class Section:
    """One part of a report: plain data, which --json prints under `key`, and its formatter."""

    def __init__[T](self, key: str, data: T, formatter: Callable[[T], str]) -> None:
        self.key = key
        self.data: object = data
        self.format_text: Callable[[], str] = partial(formatter, data)


@dataclass(frozen=True, slots=True, kw_only=True)
class Experiment:
    """A command that yields the sections of a report. `summary` is its line in --help."""

    name: str
    summary: str
    title: str
    compute_sections: Callable[[RunSettings], Iterator[Section]]
