"""Options that several families share: named choices, random sources and progress bars."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np

from botrys._types import Progress, RandomSource

_NO_BAR = nullcontext()


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Raises unless `value` is one of `choices`."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def as_seed(random_state: RandomSource) -> int:
    """The core's seed: an integer as it is, or else a draw. None draws from `numpy.random`."""
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    if random_state is None or random_state is np.random:  # type: ignore[comparison-overlap]
        return int(np.random.random() * 2**32)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int(random_state.random() * 2**32)
    raise TypeError(
        f"random_state must be an integer, a RandomState, a Generator or None, not {random_state!r}"
    )


def as_random_state(random_state: RandomSource) -> np.random.RandomState:
    """A RandomState, for the draws that are made in Python."""
    if isinstance(random_state, np.random.RandomState):
        return random_state
    seed = as_seed(random_state)
    if not 0 <= seed < 2**32:
        raise ValueError(f"random_state must be from 0 to {2**32 - 1}, not {seed}")
    return np.random.RandomState(seed)


def progress_bar(verbose: int, title: str) -> AbstractContextManager[Progress | None]:
    """A context that gives the core's progress callback, or None unless `verbose`."""
    return _tqdm_bar(title) if verbose else _NO_BAR


@contextmanager
def _tqdm_bar(title: str) -> Iterator[Progress]:
    from tqdm.auto import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=1.0, desc=title, bar_format=layout, miniters=0) as bar:
        current = ""

        def show(stage: str, done: float) -> None:
            nonlocal current
            if stage != current or done < bar.n:
                current = stage
                bar.set_description_str(f"{title}: {stage}", refresh=False)
                bar.reset()
            bar.update(min(done, 1.0) - bar.n)

        yield show
        bar.n = 1.0
