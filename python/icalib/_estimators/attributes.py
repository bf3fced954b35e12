"""Fitted attributes that are read from the model."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


class fitted(Generic[T]):
    """An attribute fetched from the model on first use, so that a fit does not pay for it."""

    def __init__(self, fetch: Callable[[Any], T]) -> None:
        self.fetch = fetch
        self.__doc__ = fetch.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, estimator: None, owner: type) -> Self: ...
    @overload
    def __get__(self, estimator: object, owner: type) -> T: ...
    def __get__(self, estimator: object, owner: type) -> T | Self:
        if estimator is None:
            return self
        try:
            value = estimator.__dict__[self.name] = self.fetch(estimator)
        except KeyError as missing:
            raise AttributeError(f"this fit has no {self.name}: no array {missing}") from None
        return value
