import gc

import pytest


@pytest.fixture(scope="session", autouse=True)
def closed_files():
    """Where pytest-qgis is installed it shuts GDAL down at the end, and a file that is closed after that crashes."""
    yield
    gc.collect()
