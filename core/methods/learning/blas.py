"""Training keeps the linear algebra library to one thread.

Its own threads would fight with ours, and would add up in an order that depends on their number.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache, partial
from importlib.util import find_spec

_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread. The limit is process-wide, so the first user sets it and the last lifts it."""
    global _users
    with _lock:
        if not _users and find_spec("threadpoolctl"):  # It comes with scikit-learn, which a stock QGIS may lack.
            _limit.enter_context(_limiter()())
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@cache
def _limiter() -> Callable[[], AbstractContextManager[object]]:
    import scipy.linalg  # noqa: F401 (SciPy may bring a library of its own, and only loaded ones are limited)
    from threadpoolctl import ThreadpoolController

    return partial(ThreadpoolController().limit, limits=1, user_api="blas")
