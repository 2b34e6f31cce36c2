"""Temporary folders beside an output. Their paths are short, since Windows ends a path at 260 characters."""

import gc
import secrets
import shutil
import traceback
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".headscarp-"
LONGEST_STEM = 14  # Of a scratch file.

Place = Callable[[str], Path]  # Where to write a file of this name.


def new_folder(beside: Path) -> Path:
    """Make a hidden folder beside a file, or beside that file's folder if it is such a folder itself.

    It inherits the usual permissions. One from `tempfile` is private, and on Windows so is a file moved out of it.
    """
    parent = beside.parents[1] if beside.parent.name.startswith(PREFIX) else beside.parent
    parent.mkdir(parents=True, exist_ok=True)
    while True:
        with suppress(FileExistsError):
            (folder := parent / f"{PREFIX}{secrets.token_hex(2)}").mkdir()
            return folder


def remove_folder(folder: Path, error: BaseException | None = None) -> None:
    """Remove a temporary folder. Windows deletes no open file, so first drop those that an error's frames hold."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        while error:
            traceback.clear_frames(error.__traceback__)
            error = error.__context__
        gc.collect()
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def scratch(beside: Path) -> Iterator[Place]:
    """Open a temporary folder beside a file, since the system's own is often too small."""
    folder = new_folder(beside)
    try:
        yield lambda name: _shortened(folder / name)
    except BaseException as error:
        remove_folder(folder, error)
        raise
    remove_folder(folder)


def _shortened(path: Path) -> Path:
    if len(path.stem) <= LONGEST_STEM:
        return path
    return path.with_stem(f"{path.stem[: LONGEST_STEM - 5]}_{zlib.crc32(path.stem.encode()) & 0xFFFF:04x}")
