"""Answers of yes and no as the bits of a number, by which a result can be looked up."""

import numpy as np

from ...common.arrays import Bools, Ints


def patterns(count: int) -> Bools:
    """Every way to answer so many questions, by (question, number)."""
    return (np.arange(2**count) >> np.arange(count)[:, None]) % 2 == 1


def packed(answers: Bools) -> Ints:
    """The number of each pattern of up to 16 answers, which run along the first axis."""
    if len(answers) > 8:
        numbers = packed(answers[8:]).astype(np.uint16)
        numbers *= 256
        numbers += packed(answers[:8])
        return numbers
    numbers = np.zeros(answers.shape[1:], np.uint8)
    for bit in answers.view(np.uint8)[::-1]:
        numbers += numbers  # Faster than a shift, and `np.packbits` is slow along this axis.
        numbers += bit
    return numbers
