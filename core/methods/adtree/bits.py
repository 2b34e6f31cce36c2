"""Booleans packed as the bits of a number, by which a result can be looked up in a table."""

import numpy as np

from ...common.arrays import Bools, Ints


def patterns(count: int) -> Bools:
    """Return every combination of `count` booleans, by (bit, number)."""
    return (np.arange(2**count) >> np.arange(count)[:, None]) % 2 == 1


def packed(bits: Bools) -> Ints:
    """Return the number that each pattern of up to 16 booleans forms. The bits run along the first axis."""
    if len(bits) > 8:
        numbers = packed(bits[8:]).astype(np.uint16)
        numbers *= 256
        numbers += packed(bits[:8])
        return numbers
    numbers = np.zeros(bits.shape[1:], np.uint8)
    for bit in bits.view(np.uint8)[::-1]:
        numbers += numbers  # Faster than a shift, and `np.packbits` is slow along this axis.
        numbers += bit
    return numbers
