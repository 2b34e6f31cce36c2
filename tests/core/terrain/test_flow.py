import tracemalloc

import numpy as np
import pytest

from builders import field
from headscarp.core.common.progress import Progress
from headscarp.core.geometry.grid import Grid
from headscarp.core.terrain.flow import NOWHERE, route
from headscarp.core.terrain.neighbours import ACROSS, DOWN


def routed(elevation, width=10, height=10):
    framed = np.pad(elevation.astype(np.float32), 1, constant_values=np.nan)
    flow = route(framed, Grid("", (0, width, 0, 0, 0, -height), *elevation.shape), Progress())
    return flow, framed[1:-1, 1:-1]


def rough(seed, shape=(60, 70)):
    return 50 * field(seed, shape) + np.random.default_rng(seed).random(shape) + 1


@pytest.mark.parametrize("seed", range(12))
def test_all_water_leaves_at_the_edge_and_none_is_lost(seed):
    elevation = np.round(rough(seed) / (1 + 3 * (seed % 4)))  # Ever wider flats.
    elevation[20:30, 30:45] = np.nan
    flow, _ = routed(elevation + 1, height=15)
    outlets = flow.direction == NOWHERE
    assert not outlets[1:-1, 1:-1].any()
    for catchment in (flow.catchment, flow.channel_catchment):
        assert catchment[outlets].sum() == pytest.approx(elevation.size * 150, rel=1e-5)


def test_catchments_equal_a_plain_loop_over_freemans_formula():
    rows, _ = np.indices((25, 30))
    flow, filled = routed(3 * rows + rough(0, rows.shape) / 20, height=15)
    shared, channel = np.full((2, *rows.shape), 150.0)
    for cell in np.argsort(-filled, axis=None):
        here = divmod(cell, 30)
        near = [(here[0] + d, here[1] + a, np.hypot(15 * d, 10 * a)) for d, a in zip(DOWN, ACROSS, strict=True)]
        falls = {(r, c): (filled[here] - filled[r, c]) / far for r, c, far in near if 0 <= r < 25 and 0 <= c < 30}
        falls = {there: fall for there, fall in falls.items() if fall > 0}
        for there, fall in falls.items():
            shared[there] += shared[here] * fall**1.1 / sum(other**1.1 for other in falls.values())
        if falls:
            channel[max(falls, key=falls.get)] += channel[here]
    np.testing.assert_allclose(flow.catchment, shared, rtol=1e-4)
    np.testing.assert_array_equal(flow.channel_catchment, channel)


def test_a_river_crosses_a_hole_and_ends_at_the_sea():
    rows, columns = np.indices((60, 41))
    valley = np.maximum(50 - rows + np.abs(columns - 20) * (rows < 50), 0).astype(float)
    holed = valley.copy()
    holed[20:25, 17:24] = np.nan
    whole, cut = (routed(elevation)[0].channel_catchment for elevation in (valley, holed))
    assert cut[45, 20] == whole[45, 20] > 1e5
    assert (whole[51:] == 100).all()


@pytest.mark.parametrize("kind", ["real", "noise", "terraces", "level"])
def test_routing_takes_at_most_40_bytes_a_cell(kind):
    shape = 900, 900
    elevation = {
        "real": lambda: rough(0, shape),
        "noise": lambda: np.random.default_rng(0).random(shape),
        "terraces": lambda: np.round(rough(0, shape) / 10) + 1,
        "level": lambda: np.ones(shape),
    }[kind]().astype(np.float32)
    routed(elevation[:9, :9])  # Imports are not routing.
    tracemalloc.start()
    routed(elevation)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / elevation.size <= 40
