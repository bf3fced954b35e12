"""The library's tables of stages, options, arrays and flags."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cache
from itertools import count, takewhile
from typing import Any, Literal, NamedTuple

from ._abi import OPTION_MATRIX, OPTION_SWITCH, STAGE_ROTATION, lib


class Stage(NamedTuple):
    """One of the library's stages, and the options that it reads."""

    kind: Literal["projection", "rotation"]
    needs_criteria: bool
    title: str
    options: tuple[str, ...]


class Option(NamedTuple):
    """One of the library's options, in words."""

    default: str
    range: str
    help: str


def entries(entry_at: Callable[[int], Any]) -> Iterator[Any]:
    """The entries of a table, from the function that points at each."""
    return (entry.contents for entry in takewhile(bool, map(entry_at, count())))


def describe_stages() -> dict[str, Stage]:
    """Every stage that `fit` runs, by name."""
    return {
        entry.name.decode(): Stage(
            "rotation" if entry.kind == STAGE_ROTATION else "projection",
            bool(entry.needs_criteria),
            entry.title.decode(),
            tuple(key.decode() for key in takewhile(bool, entry.options)),
        )
        for entry in entries(lib.ica_stage_at)
    }


def describe_options() -> dict[str, Option]:
    """Every key that `fit` and the estimators' ``options`` take."""
    return {
        entry.key.decode(): Option(
            *map(bytes.decode, (entry.default_text, entry.range, entry.help))
        )
        for entry in entries(lib.ica_option_at)
    }


STAGES = describe_stages()
ROTATIONS = tuple(name for name, stage in STAGES.items() if stage.kind == "rotation")
_COMMON_OPTIONS = set.intersection(*(set(stage.options) for stage in STAGES.values()))
ARRAYS = tuple(entry.name.decode() for entry in entries(lib.ica_array_at))
_OPTION_TYPES = {entry.key.decode(): entry.type for entry in entries(lib.ica_option_at)}
STARTS = tuple(key for key, kind in _OPTION_TYPES.items() if kind == OPTION_MATRIX)


def changed_options(recorded: Iterable[Mapping[str, str]]) -> dict[str, Any]:
    """The values of those recorded options that are not at their defaults, but for starts."""
    known = describe_options()
    return {
        key: _value_of(key, text)
        for stage in recorded
        for key, text in stage.items()
        if key in known and key not in STARTS and text != known[key].default
    }


def _value_of(key: str, text: str) -> Any:
    if _OPTION_TYPES[key] == OPTION_SWITCH:
        return text == "on"
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return text


def with_projection(stages: tuple[str, ...]) -> tuple[str, ...]:
    """The stages that run when there is no base: a first rotation whitens."""
    return ("whiten", *stages) if stages[0] in ROTATIONS else stages


@cache
def options_read_by(stages: tuple[str, ...]) -> frozenset[str]:
    """The options that any of these stages reads."""
    return frozenset(key for stage in stages for key in STAGES[stage].options)


def refuse_if_unread(key: str, stages: tuple[str, ...], name: str) -> None:
    """Refuse an option that is for other stages; `name` is how the user gave it.

    An unknown key is left for the library to refuse.
    """
    if key in options_read_by(stages):
        return
    if readers := [stage for stage in STAGES if key in STAGES[stage].options]:
        raise ValueError(
            f"{name} cannot apply: it is for {' or '.join(readers)}, "
            f"and this fit runs {' and '.join(stages)}"
        )


def refuse_fitting_options(keys: Set[str]) -> None:
    """Refuse, where a model is applied, any option but those that every stage reads."""
    if not keys <= _COMMON_OPTIONS:
        raise ValueError(f"{sorted(keys - _COMMON_OPTIONS)} cannot apply to a fitted model")


class Flag(NamedTuple):
    """One of the library's flags."""

    bit: int
    name: str
    text: str

    def array(self, subject: int) -> str | None:
        """The array that says which rows, columns or components the flag is about, if any."""
        name = lib.ica_flag_array(self.bit, subject)
        return name.decode() if name else None


def flags_in(bits: int) -> list[Flag]:
    """Each flag in a set of ``ica_flag`` bits."""
    return [_flag(1 << place) for place in range(bits.bit_length()) if bits >> place & 1]


def _flag(bit: int) -> Flag:
    if name := lib.ica_flag_name(bit):
        return Flag(bit, name.decode(), lib.ica_flag_text(bit).decode())
    return Flag(bit, f"flag_{bit}", "A newer release raised this flag.")
