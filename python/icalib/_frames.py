"""Frames of pandas, polars and Arrow as numbers: a gap is NaN, and categories are dummies."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from itertools import zip_longest
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from narwhals import dependencies

from ._abi import ELEMENT_TYPES, Floats
from ._arrays import as_floats

# For each column, its categories, or None if it holds numbers. Empty if every column does.
Categories = list[list[str] | None]

# The command's limit too. A column with more is far more often a key than a variable.
_MOST_CATEGORIES = 256

_ONE_FLOAT_TYPE = [{dtype} for dtype in ELEMENT_TYPES]


def as_frame(values: Any, name: str) -> "Frame | None":
    """A frame or a series as a `Frame`; None for anything else."""
    if values is None or isinstance(values, np.ndarray):
        return None
    if isinstance(values, Frame):
        return values
    if dependencies.is_pandas_like_dataframe(values):
        return Frame(values, name, list(values.columns))
    if (arrow := dependencies.get_pyarrow()) and isinstance(values, arrow.RecordBatch):
        values = arrow.table(values)
    table = nw.from_native(values, pass_through=True, allow_series=True)
    if isinstance(table, nw.LazyFrame):
        return as_frame(table.collect().to_native(), name)
    if isinstance(table, nw.DataFrame):
        return Frame(table.to_native(), name, table.columns)
    if isinstance(table, nw.Series):
        return Frame(table.to_native(), name, [table.name or None], flat=True)
    return None


class Frame:
    """Labelled columns. Set `categories` before asking for their numbers."""

    def __init__(self, native: Any, name: str, labels: list[Any], *, flat: bool = False) -> None:
        self.native = native
        self.name = name
        self.labels = labels
        self.flat = flat
        self.categories: Categories = []

    @property
    def names(self) -> list[str] | None:
        """The labels, if they are all text."""
        all_text = all(isinstance(label, str) for label in self.labels)
        return list(map(str, self.labels)) if all_text else None

    @property
    def variables(self) -> list[tuple[Any, str | None]]:
        """For each column of `numbers`: the label of its column, and its category if a dummy."""
        columns = zip(self.labels, self._each_columns_categories(), strict=True)
        return [(label, dummy) for label, categories in columns for dummy in _dummies(categories)]

    @property
    def variable_names(self) -> list[str] | None:
        """A name for each column of `numbers`, such as "day=Mon", if the labels are all text."""
        if not self.categories or self.names is None:
            return self.names
        return [f"{label}={dummy}" if dummy else str(label) for label, dummy in self.variables]

    @cached_property
    def numbers(self) -> Floats:
        """The values, in place if they are one block of floats."""
        if not self.categories and self._holds_only_numbers:
            if self._pandas_types in _ONE_FLOAT_TYPE:  # which check_array takes long to find
                return as_floats(self.native.to_numpy(), self.name)
            return as_floats(self.native, self.name)
        types = [series.dtype for series in self._series if series.dtype.is_numeric()]
        single = types and all(dtype == nw.Float32 for dtype in types)
        shape = (len(self._series[0]), len(self.variables))
        table = np.empty(shape, np.float32 if single else np.float64, order="F")
        targets, refused = iter(table.T), []
        for label, series, categories in zip(
            self.labels, self._series, self._each_columns_categories(), strict=True
        ):
            if categories:
                codes = self._codes(label, series, categories)
                for dummy in _dummies(categories):
                    next(targets)[:] = np.where(codes < 0, np.nan, codes == categories.index(dummy))
            elif (values := _as_numbers(series)) is not None:
                next(targets)[:] = values
            else:
                refused.append(label)
        if refused:
            raise ValueError(f"{self.name} has columns that are not numbers: {refused}")
        return table[:, 0] if self.flat and shape[1] == 1 else table

    def find_categories(self) -> Categories:
        """The categories that occur in each column of words, or of a categorical type."""
        if self._holds_only_numbers:
            return []
        found = list(map(self._categories_in, self.labels, self._series))
        return found if any(found) else []

    def adopt_categories(self, parts: Iterable[tuple[Categories, int]]) -> None:
        """Use all the categories that were found in some parts, each of so many rows."""
        found, counts = zip(*parts, strict=True)
        columns = zip_longest(*found)
        self.categories = [
            sorted({c for part in each for c in part or ()}) or None for each in columns
        ]
        for column, categories in enumerate(self.categories[: len(self.labels)]):
            # With most labels on one row alone, the dummies would fit anything.
            declared = _is_categorical(self._series[column])
            most = _MOST_CATEGORIES if declared else min(_MOST_CATEGORIES, max(2, sum(counts) // 2))
            if categories and len(categories) > most:
                raise ValueError(
                    f"column {self.labels[column]!r} of {self.name} has {len(categories)} "
                    f"different labels in {sum(counts)} rows, too many for categories: leave it out"
                )

    def _each_columns_categories(self) -> Categories:
        if len(self.categories) not in (0, len(self.labels)):
            raise ValueError(
                f"{self.name} has {len(self.labels)} columns, "
                f"but the fit had {len(self.categories)}"
            )
        return self.categories or [None] * len(self.labels)

    @cached_property
    def _series(self) -> list[Any]:
        if self.flat:
            return [nw.from_native(self.native, series_only=True)]
        if dependencies.is_pandas_like_dataframe(self.native):  # whose labels may repeat
            return [nw.from_native(column, series_only=True) for _, column in self.native.items()]
        return list(nw.from_native(self.native, eager_only=True).iter_columns())

    @cached_property
    def _pandas_types(self) -> set[Any] | None:
        """The types in a pandas frame, which it gives far sooner than it gives its columns."""
        if not dependencies.is_pandas_like_dataframe(self.native):
            return None
        return set(self.native.dtypes.to_numpy())

    @cached_property
    def _holds_only_numbers(self) -> bool:
        if self._pandas_types is not None:
            return all(dtype.kind in "biuf" for dtype in self._pandas_types)
        types = (series.dtype for series in self._series)
        return all(t.is_float() or t.is_integer() or t == nw.Boolean for t in types)

    def _categories_in(self, label: Any, series: Any) -> list[str] | None:
        if _is_categorical(series):
            return sorted(map(_text, set(_cells(series)) - {None}))
        if series.dtype not in (nw.String, nw.Object):
            return None
        cells = _cells(series)
        if not all(issubclass(kind, str | Real | Decimal | None) for kind in set(map(type, cells))):
            return None
        distinct = set(cells) - {None}
        words = sorted(str(cell) for cell in distinct if not _is_number(cell))
        if 0 < len(words) < len(distinct):
            raise ValueError(
                f"column {label!r} of {self.name} mixes numbers with words such as {words[0]!r}: "
                "make the words missing values, or give the column a categorical type"
            )
        return words or None

    def _codes(self, label: Any, series: Any, categories: list[str]) -> Any:
        """Each row's place among the categories; -1 for a gap."""
        cells = _cells(series)
        places = {category: place for place, category in enumerate(categories)}
        try:
            codes = {
                cell: -1 if cell is None else places[_text(cell)] for cell in dict.fromkeys(cells)
            }
        except KeyError as unseen:
            raise ValueError(
                f"column {label!r} of {self.name} has the category {unseen}, "
                f"but the fit saw only {categories}"
            ) from None
        return np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells))


def _dummies(categories: list[str] | None) -> list[Any]:
    """The categories that get a column: one is enough for a pair. [None] for numbers."""
    if categories is None:
        return [None]
    return categories[1:] if len(categories) == 2 else categories


def _is_categorical(series: Any) -> bool:
    return bool(series.dtype == nw.Categorical or series.dtype == nw.Enum)


def _cells(series: Any) -> list[Any]:
    """A column's values, with None for each gap: a null, a NaN or empty text."""
    cells = zip(series.to_list(), series.is_null().to_list(), strict=True)
    return [None if null or cell != cell or cell == "" else cell for cell, null in cells]


def _text(category: Any) -> str:
    """pandas turns integers into floats where there is a gap, so 1.0 is the category 1."""
    return str(int(category) if isinstance(category, float) and category.is_integer() else category)


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _as_numbers(series: Any) -> Floats | None:
    """A column as floats; None if it holds anything else, such as words or dates."""
    if series.dtype.is_temporal():
        return None
    try:
        if series.dtype.is_numeric():
            return np.asarray(series.cast(nw.Float64).to_numpy(), np.float64)
        cells = _cells(series)
        return np.fromiter((np.nan if cell is None else float(cell) for cell in cells), np.float64)
    except (TypeError, ValueError):
        return None
