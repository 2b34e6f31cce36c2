"""Numbers and names as text."""

import unicodedata
from collections.abc import Sequence

import numpy as np


def exact(value: float) -> str:
    return np.format_float_positional(np.float32(value), trim="-")


def rounded(values: Sequence[float]) -> list[str]:
    """Numbers for reading: short ones as they are, others in as few digits as tell them apart."""
    texts: list[str] = []
    for digits in range(4, 10):
        texts = [
            text
            if len((text := exact(value)).strip("-0.")) <= digits + 1
            else np.format_float_positional(value, digits, fractional=False, trim="-")
            for value in values
        ]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def normalised(name: str) -> str:
    """Windows and macOS spell the same accented name with different characters."""
    return unicodedata.normalize("NFKC", name)


def folded(name: str) -> str:
    """For matching names, whatever their case."""
    return normalised(name).casefold()
