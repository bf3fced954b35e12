"""libica's public ABI, as ctypes sees it."""

import os
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_uint32,
    c_void_p,
)
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

ELEMENT_TYPES: dict[np.dtype[Any], int] = {np.dtype(np.float32): 1, np.dtype(np.float64): 2}
OPTION_SWITCH, OPTION_MATRIX = 4, 5
STAGE_ROTATION = 2
SUBJECT_ROWS, SUBJECT_COLUMNS, SUBJECT_COMPONENTS = range(3)


class Matrix(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("rows", c_int64),
        ("cols", c_int64),
        ("row_stride", c_int64),
        ("col_stride", c_int64),
        ("type", c_int),
    )


class Progress(Structure):
    _fields_ = (
        ("stage", c_char_p),
        ("fraction", c_double),
        ("cluster", c_int64),
        ("run", c_int64),
        ("iteration", c_int64),
        ("objective", c_double),
        ("residual", c_double),
    )


class Block(Structure):
    _fields_ = (
        ("first_row", c_int64),
        ("capacity", c_int64),
        ("x", c_void_p),
        ("y", c_void_p),
        ("weights", c_void_p),
    )


class Option(Structure):
    _fields_ = (
        ("key", c_char_p),
        ("type", c_int),
        ("default_text", c_char_p),
        ("range", c_char_p),
        ("choices", POINTER(c_char_p)),
        ("help", c_char_p),
    )


class Array(Structure):
    _fields_ = (("name", c_char_p), ("per_cluster", c_int), ("shape", c_char_p), ("help", c_char_p))


class Stage(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("kind", c_int),
        ("needs_criteria", c_int),
        ("title", c_char_p),
        ("options", POINTER(c_char_p)),
    )


class Setting(Structure):
    _fields_ = (("stage", c_char_p), ("key", c_char_p), ("value", c_char_p))


ProgressCallback = CFUNCTYPE(c_int, c_void_p, c_void_p)
ReadCallback = CFUNCTYPE(c_int, c_void_p, POINTER(Block), POINTER(c_int64))
SumCallback = CFUNCTYPE(c_int, c_void_p, POINTER(c_double), c_int64)

_CTX = _DATA = _MODEL = c_void_p
_OUT = POINTER(c_void_p)
_SIZE = POINTER(c_int64)
_VIEW = POINTER(Matrix)

# Functions that take a context first and return a status, by their other arguments.
_FALLIBLE: dict[str, tuple[Any, ...]] = {
    "fit": (c_char_p, _DATA, _MODEL, _OUT),
    "refit": (_DATA, _MODEL, _OUT),
    "ctx_set_ranks": (c_int64, c_int64, SumCallback, c_void_p),
    "set_int": (c_char_p, c_int64),
    "set_real": (c_char_p, c_double),
    "set_text": (c_char_p, c_char_p),
    "set_matrix": (c_char_p, _VIEW),
    "reset": (c_char_p,),
    "data_new": (_VIEW, _VIEW, _VIEW, _OUT),
    "data_from_reader": (ReadCallback, c_void_p, c_int, c_int64, c_int64, c_int, _OUT),
    "transform": (_MODEL, c_int64, _VIEW, _VIEW, _VIEW),
    "inverse_transform": (_MODEL, c_int64, _VIEW, _VIEW, _VIEW),
    "remove_components": (_MODEL, c_int64, _SIZE, c_int64, _VIEW, _VIEW, _VIEW),
    "memberships": (_MODEL, _VIEW, _VIEW, _VIEW),
    "log_likelihood": (_MODEL, _VIEW, _VIEW, _VIEW),
    "predict": (_MODEL, _VIEW, _VIEW),
    "predict_cluster": (_MODEL, c_int64, _VIEW, _VIEW),
    "correlations": (_MODEL, c_int64, _DATA, _VIEW, _VIEW),
    "mutual_information_reduction": (_MODEL, c_int64, _DATA, POINTER(c_double)),
    "fuzzy_kurtosis": (_VIEW, _VIEW, _VIEW),
    "model_shape": (_MODEL, c_int64, c_char_p, _SIZE, _SIZE),
    "model_get": (_MODEL, c_int64, c_char_p, _VIEW),
    "model_from_matrices": (_VIEW, _VIEW, _VIEW, _OUT),
    "model_with_names": (_MODEL, POINTER(c_char_p), c_int64, _OUT),
    "model_with_metadata": (_MODEL, c_char_p, c_void_p, c_int64, _OUT),
    "model_save": (_MODEL, c_char_p),
    "model_save_buffer": (_MODEL, c_void_p, c_int64, _SIZE),
    "model_load": (c_char_p, _OUT),
    "model_load_buffer": (c_void_p, c_int64, _OUT),
}

# Each function's result, then its arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    **{name: (c_int, _CTX, *arguments) for name, arguments in _FALLIBLE.items()},
    "version": (c_char_p,),
    "status_name": (c_char_p, c_int),
    "ctx_new": (_CTX,),
    "ctx_free": (None, _CTX),
    "ctx_message": (c_char_p, _CTX),
    "ctx_set_progress": (None, _CTX, ProgressCallback, c_void_p),
    "stage_at": (POINTER(Stage), c_int64),
    "option_at": (POINTER(Option), c_int64),
    "array_at": (POINTER(Array), c_int64),
    "flag_name": (c_char_p, c_uint32),
    "flag_text": (c_char_p, c_uint32),
    "flag_array": (c_char_p, c_uint32, c_int),
    "data_free": (None, _DATA),
    "model_free": (None, _MODEL),
    "model_variables": (c_int64, _MODEL),
    "model_criteria": (c_int64, _MODEL),
    "model_clusters": (c_int64, _MODEL),
    "model_components": (c_int64, _MODEL, c_int64),
    "model_projection": (c_char_p, _MODEL),
    "model_rotation": (c_char_p, _MODEL),
    "model_kind": (c_char_p, _MODEL),
    "model_release": (c_char_p, _MODEL),
    "model_setting_at": (POINTER(Setting), _MODEL, c_int64),
    "model_flags": (c_uint32, _MODEL),
    "model_name": (c_char_p, _MODEL, c_int64),
    "model_metadata": (c_void_p, _MODEL, c_char_p, _SIZE),
}


def _load() -> CDLL:
    path = os.environ.get("ICALIB_LIBRARY") or Path(__file__).with_name("libica.so")
    try:
        library = CDLL(os.path.abspath(path))
    except OSError as error:
        raise ImportError(
            f"{error}. Install icalib with pip, or set ICALIB_LIBRARY to the path of a libica.so."
        ) from None
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"ica_{name}")
        function.restype = result
        function.argtypes = arguments
    return library


lib = _load()


def c_text(text: str | os.PathLike[str]) -> bytes:
    """Encode a name or path, refusing one that C would cut short."""
    encoded = text.encode() if type(text) is str and text.isascii() else os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a null character")
    return encoded


def c_index(index: int) -> int:
    """Refuse an integer that ctypes would wrap around."""
    if not -(2**63) <= index < 2**63:
        raise ValueError(f"{index} does not fit in 64 bits")
    return index


def is_viewable(array: NDArray[Any]) -> bool:
    """Whether the library can read an array where it lies."""
    return array.dtype in ELEMENT_TYPES and array.flags.aligned


def view(array: Floats) -> Matrix:
    """Describe a viewable 2-D array, which the caller keeps alive."""
    rows, cols = array.shape
    down, across = array.strides
    size = array.itemsize
    kind = ELEMENT_TYPES[array.dtype]
    return Matrix(array.ctypes.data, rows, cols, down // size, across // size, kind)


def views(arrays: Any) -> list[Matrix | None]:
    """A view of each array, with None for None."""
    return [None if array is None else view(array) for array in arrays]
