"""Calling a C library."""

import ctypes
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def load_library(path: Path, signatures: Mapping[str, tuple[Any, ...]]) -> ctypes.CDLL:
    """Each signature is the result's type, then those of the arguments."""
    library = ctypes.CDLL(str(path))
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, name)
        function.restype = result
        function.argtypes = arguments
    return library
