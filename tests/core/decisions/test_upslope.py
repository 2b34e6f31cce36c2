import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from builders import field, raster
from headscarp.core.common.progress import Progress
from headscarp.core.decisions.classmap import ClassMap, class_stacks
from headscarp.core.decisions.upslope import GAPS, _open_ways, highest_upslope
from headscarp.core.raster import windows
from headscarp.core.raster.band import Raster
from headscarp.core.raster.layers import Layers
from headscarp.core.terrain.flow import step_lengths
from headscarp.core.terrain.neighbours import steps


@pytest.mark.parametrize("seed", range(3))
def test_windows_find_the_shortest_paths_that_scipy_finds_on_the_whole_map(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(windows, "TILE", 16)
    monkeypatch.setattr(windows, "WINDOW_CELLS", 1)
    heights, values = 80 * field(seed) ** 3, np.digitize(field(seed + 9, blur=1), [0.2, 0.5, 0.6, 0.7, 0.8])
    given, dem = (Raster(raster(tmp_path / f"{n}.tif", v, nodata=0)) for n, v in (("c", values), ("z", heights + 9)))
    stack, elevation = class_stacks(given, None, Layers(dem=dem), [], Progress())
    found = highest_upslope(ClassMap.read(stack, Progress()).ranks, elevation, 85, lambda window: True, Progress())

    framed, codes = np.pad(heights + 9, 1, constant_values=np.nan), np.pad(values, 1, constant_values=-1).ravel()
    start, way = np.nonzero(np.unpackbits(_open_ways(framed, stack.grid, Progress())[:, None], 1, bitorder="little"))
    paths = sparse.csr_matrix((step_lengths(stack.grid)[way], (start, start + steps(framed)[way])), (framed.size,) * 2)
    near = [dijkstra(paths, indices=np.flatnonzero(codes == code), min_only=True) <= 85 for code in range(6)]
    expected = np.max([code * own for code, own in enumerate(near)], axis=0) + GAPS * near[0]
    np.testing.assert_array_equal(found, expected.reshape(framed.shape)[1:-1, 1:-1])
    assert 0.2 < (found % GAPS > values).mean() < 0.9
