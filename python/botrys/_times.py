"""Reading times: numbers, dates or durations, given apart or as a column."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from botrys._input import as_array, as_floats, as_matrix, is_frame, is_sparse
from botrys._types import Float64Array, Table


def count_columns(X: Table) -> int:
    """The number of columns of a table that may hold times."""
    if is_frame(X) or is_sparse(X):
        return len(X.columns) if is_frame(X) else int(X.shape[1])
    return int(_as_table(X).shape[1])


def split_times(
    X: Table, times: ArrayLike | None, column: str | int | None
) -> tuple[Table, NDArray[Any], int | None]:
    """The places, their times, and the position of the times if they are in `X`."""
    if times is not None:
        return X, _as_times(times), None
    if is_frame(X):
        import narwhals as nw

        frame = nw.from_native(X, pass_through=True)
        if isinstance(frame, nw.DataFrame):
            names: list[Any] = frame.columns
            kinds = [
                dtype.is_temporal()
                or (dtype == nw.Object and _holds_times(frame[:1, i].to_numpy()))
                for i, dtype in enumerate(frame.schema.values())
            ]
            position = _find(column, names, kinds)
            return frame.drop(names[position]).to_native(), _as_times(frame[:, position]), position
    table = _as_table(X)
    position = _find(column, [], [_holds_times(values) for values in table[:1].T])
    return np.delete(table, position, axis=1), _as_times(table[:, position]), position


class Clock(NamedTuple):
    """Turns times into floats. Dates and durations count from an origin, in exact ticks."""

    origin: Any = None
    tick: Any = None

    @classmethod
    def starting_with(cls, times: NDArray[Any]) -> Clock:
        """The clock for these times and others like them."""
        if times.dtype.kind == "f" or len(times) == 0:
            return cls()
        origin = times.min()
        is_fine = np.datetime_data(times.dtype)[0] == "ns" and np.ptp(times.astype(float)) < 2**53
        return cls(origin, np.timedelta64(1, "ns" if is_fine else "us"))

    def read(self, times: NDArray[Any]) -> Float64Array:
        """The times as floats."""
        kind = "f" if self.origin is None else self.origin.dtype.kind
        if len(times) == 0 or kind == times.dtype.kind == "f":
            return times.astype(np.float64, copy=False)
        if kind != times.dtype.kind:
            words = {"f": "numbers", "m": "durations", "M": "dates"}
            raise TypeError(
                f"the times are {words[times.dtype.kind]}, but those of the fit were {words[kind]}"
            )
        return self._count(times - self.origin)

    def duration(self, value: Any, name: str) -> Any:
        """A span of time in the clock's ticks."""
        is_duration = isinstance(value, timedelta | np.timedelta64)
        if is_duration != (self.origin is not None):
            kinds = "numbers", "a number"
            if not is_duration:
                kinds = "dates or durations", "a duration, such as np.timedelta64(30, 'm')"
            raise TypeError(
                f"the times are {kinds[0]}, so {name} must be {kinds[1]}, not {value!r}"
            )
        if not is_duration:
            return value
        span = value.to_numpy() if hasattr(value, "to_numpy") else np.timedelta64(value)
        if np.datetime_data(span.dtype)[0] in ("Y", "M", "generic"):
            raise ValueError(f"{name} needs a unit of fixed length, such as days, not {value!r}")
        return float(self._count(span))

    def _count(self, spans: Any) -> Float64Array:
        whole, rest = np.divmod(spans, self.tick)
        return np.asarray(whole + rest / self.tick)


def _holds_times(values: NDArray[Any]) -> bool:
    kinds = date | timedelta | np.datetime64 | np.timedelta64
    return values.dtype.kind == "O" and any(isinstance(value, kinds) for value in values)


def _as_table(X: Table) -> NDArray[Any]:
    array = as_array(X, "X")
    has_times = array.ndim == 2 and _holds_times(array[:1].ravel())
    return array if has_times else as_matrix(array)


def _find(column: str | int | None, names: list[Any], is_time: list[bool]) -> int:
    count = len(is_time)
    if count < 2:
        raise ValueError(
            f"X has {count} feature(s), and needs one for the times and more for the place"
        )
    if column is None:
        if sum(is_time) > 1:
            raise ValueError("X has several columns of dates or durations; name one as time_column")
        return is_time.index(True) if any(is_time) else count - 1
    if isinstance(column, str) and column in names:
        return names.index(column)
    if isinstance(column, int | np.integer) and -count <= column < count:
        return int(column) % count
    raise ValueError(f"time_column={column!r} is not one of the {count} columns of X")


def _as_times(values: Table) -> NDArray[Any]:
    """A 1-D array of floats, of datetime64 in UTC, or of timedelta64."""
    if hasattr(values, "to_numpy"):
        import narwhals as nw

        series = nw.from_native(values, series_only=True, pass_through=True)
        is_number = isinstance(series, nw.Series) and series.dtype.is_numeric()
        values = (series.cast(nw.Float64) if is_number else series).to_numpy()
    array = as_array(values, "times")
    if array.ndim != 1:
        raise ValueError(f"times must be 1-D, but has shape {array.shape}")
    if _holds_times(array):
        spans = any(isinstance(value, timedelta | np.timedelta64) for value in array)
        array = np.array([_as_scalar(value) for value in array], "m8" if spans else "M8")
    if array.dtype.kind in "US" or (
        array.dtype.kind == "O" and any(isinstance(value, str) for value in array)
    ):
        raise ValueError(
            "the times are text; convert them to dates or numbers, or name another time_column"
        )
    if array.dtype.kind not in "mM":
        return as_floats(array, "times")
    if np.isnat(array).any():
        raise ValueError(f"the times have a missing value at row {np.isnat(array).argmax()}")
    if array.dtype.kind == "M" and np.datetime_data(array.dtype)[0] in ("Y", "M"):
        return array.astype("M8[D]")
    return array


def _as_scalar(value: Any) -> Any:
    if hasattr(value, "to_numpy"):
        return value.to_numpy()
    if isinstance(value, datetime) and value.tzinfo is not None:
        return value.astimezone(UTC).replace(tzinfo=None)
    return None if value != value else value
