import numpy as np
import pytest
from scipy import ndimage

from headscarp.core.terrain.focal import extremes_in_boxes, sums_in_boxes


@pytest.mark.parametrize("boxes", [[(1, 1), (3, 3), (7, 7), (15, 15)], [(2, 1), (2, 6), (14, 7)], [(15, 2)]])
def test_boxes_agree_with_scipy(boxes):
    values, margin = np.random.default_rng(0).random((60, 70)), 15
    found = sums_in_boxes(values, boxes, margin), extremes_in_boxes(np.fmax, values, boxes, margin)
    for box, sums, highest in zip(boxes, *found, strict=True):
        size, inner = 2 * np.array(box) + 1, np.s_[margin:-margin, margin:-margin]
        np.testing.assert_allclose(sums, ndimage.uniform_filter(values, size)[inner] * size.prod())
        np.testing.assert_array_equal(highest, ndimage.maximum_filter(values, size)[inner])
