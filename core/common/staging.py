"""Write files under a temporary name and move them into place together, or not at all."""

import gc
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from itertools import count
from pathlib import Path
from types import TracebackType

from ..errors import HeadscarpError
from .scratch import Place, new_folder, remove_folder

# Files that describe an older file of the same name, and would misdescribe the new one.
STALE_AFTER_NAME = (".aux.xml", ".ovr", ".msk", ".vat.dbf", "-wal", "-shm")
STALE_AFTER_STEM = {".tif": (".qml", ".tfw"), ".tiff": (".qml", ".tfw"), ".shp": (".qix", ".sbn", ".sbx", ".prj")}
# Known beforehand, so that a clash costs no run.
PARTS = {".shp": (".shx", ".dbf", ".cpg"), ".tab": (".dat", ".id", ".map"), ".gml": (".xsd",)}
REMADE = ".qml"  # A style is no data, and QGIS lists one for every layer whether it is there or not.
LAYER_ENDINGS = (".tif", ".tiff", ".img", ".asc", ".sdat", ".vrt", ".nc", ".gpkg", ".shp", ".geojson", ".csv")
OUR_MARK = "Styled by Headscarp"
PATIENCE = 2  # Seconds for a passing lock to end, such as that of a virus scanner or of a map being drawn.

Closing = Callable[[Collection[Path]], AbstractContextManager[object]]


class Staging:
    """A context that hands out temporary paths, and moves their files into place if it ends without an error.

    Whatever is written beside one of the paths, such as a style, moves with it. If the files cannot all be moved, the
    earlier ones stay, and the new ones are kept in a folder that the error names.

    Windows replaces no open file. Within the context that `closing` returns, the caller has those files closed.
    """

    def __init__(self, inputs: Iterable[str | Path] = (), closing: Closing = nullcontext) -> None:
        self._inputs = [Path(path) for path in inputs if not str(path).endswith(REMADE)]
        self.closing = closing
        self._folders: dict[Path, Path] = {}
        self.last_steps: list[Callable[[], None]] = []  # Writes that have no temporary place, as to a database.

    def path(self, target: str | Path) -> Path:
        """Return the temporary path for a target, after checking that it is writable and replaces no input."""
        path = self._stage(target := Path(target).resolve())
        self._check_unlocked(target)
        return path

    def folder(self, folder: str | Path, *patterns: str) -> Place:
        """Return a function that gives the temporary path for a name in the folder.

        The earlier files that match the patterns are checked now, so that a lock does not end the run halfway.
        """
        folder = Path(folder).resolve()
        for pattern in patterns:
            for target in sorted(folder.glob(pattern)):
                self._check_unlocked(target)
        return lambda name: self._stage((folder / name).resolve())

    def _stage(self, target: Path) -> Path:
        self._spare_inputs(target, _replaced(target))
        if target in self._folders:
            raise HeadscarpError(f"Two outputs are both set to {target}. Give each its own file name.")
        if target.is_dir():
            raise HeadscarpError(f"The output {target} is a folder. Give a file name.")
        if target.exists() and not target.stat().st_mode & 0o222:
            raise write_error(target, "the file is read-only")
        try:
            self._folders[target] = new_folder(target)
        except OSError as error:
            raise write_error(target, error) from error
        return self._folders[target] / target.name

    def _check_unlocked(self, target: Path) -> None:
        if any(map(_is_locked, files := _replaced(target))):
            gc.collect()  # An earlier run of a script may still hold the file as its input.
            with self.closing([target]):
                if locked := _still_locked(files):
                    raise HeadscarpError(
                        f"Cannot write to {locked[0]}: it is open in another program, or you may not replace it. "
                        "Close it there, or choose another file name."
                    )

    def _spare_inputs(self, target: Path, replaced: Iterable[Path]) -> None:
        for file in sorted(filter(Path.exists, replaced), key=lambda file: file != target):
            if any(path.exists() and path.samefile(file) for path in self._inputs):
                indirect = f"would replace {file.name}, which is part of an input"
                clash = "is also an input" if file == target else indirect
                raise HeadscarpError(f"The output {target} {clash}. Choose another file name.")

    @property
    def targets(self) -> list[Path]:
        """Return the final paths of the outputs staged so far."""
        return list(self._folders)

    def __enter__(self) -> "Staging":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        try:
            if error is None:
                self._finish()
            elif isinstance(error, OSError) and self._folders:
                raise write_error(next(iter(self._folders)).parent, error) from error
        finally:
            self.last_steps.clear()  # They hold their caller, which holds this.
            for folder in self._folders.values():
                remove_folder(folder, error)

    def _finish(self) -> None:
        try:
            earlier = list(filter(Path.exists, self._folders))
            with self.closing(earlier), ExitStack() as backups, ExitStack() as undoing:
                for target, folder in self._folders.items():
                    self._spare_inputs(target, _arriving(folder, target))
                    _move_into_place(folder, target, backups, undoing)
                for step in self.last_steps:
                    step()
                undoing.pop_all()
        except Exception as error:
            if not self._folders:
                raise
            kept = " and ".join(map(str, self._keep_results()))
            raise HeadscarpError(f"{error} No earlier file was changed. The new files are kept in {kept}") from error

    def _keep_results(self) -> list[Path]:
        """Move the finished files to a new folder beside their targets, and return the folders that hold them."""
        staged, self._folders = self._folders, {}
        homes = {target.parent: _unused_folder(target.parent) for target in staged}
        for target, folder in staged.items():
            with suppress(OSError):  # What cannot be moved stays in its temporary folder.
                homes[target.parent].mkdir(exist_ok=True)
                for file in list(folder.iterdir()):
                    file.replace(homes[target.parent] / file.name)
                folder.rmdir()
        return [folder for folder in (*homes.values(), *staged.values()) if folder.exists()]


def write_error(target: Path | str, cause: object) -> HeadscarpError:
    """Build the error for a file that cannot be written, with its cause and the usual remedies."""
    return HeadscarpError(
        f"Cannot write to {target}: {getattr(cause, 'strerror', None) or cause}. Check that the disk has "
        "room, that the folder is writable, and that no other program has the file open."
    )


def _is_locked(file: Path) -> bool:
    """Return whether a file is open on Windows, which then refuses to rename it even to its own name."""
    try:
        file.rename(file)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _still_locked(files: Iterable[Path]) -> list[Path]:
    """Wait a moment for the files to be closed, and return those that are not."""
    end, locked = time.monotonic() + PATIENCE, sorted(files)
    while (locked := list(filter(_is_locked, locked))) and time.monotonic() < end:
        time.sleep(0.05)
    return locked


def _unused_folder(parent: Path) -> Path:
    return next(folder for number in count(1) if not (folder := parent / f"headscarp-result-{number}").exists())


def _replaced(target: Path) -> set[Path]:
    """Return the files that writing a target is known to replace or remove."""
    return {target, *_stale(target), *map(target.with_suffix, PARTS.get(target.suffix.lower(), ()))}


def _stale(target: Path) -> set[Path]:
    files = {target.with_name(target.name + ending) for ending in STALE_AFTER_NAME}
    files |= {target.with_suffix(ending) for ending in STALE_AFTER_STEM.get(target.suffix.lower(), ())}
    return files - _of_a_namesake(target)


def _arriving(folder: Path, target: Path) -> list[Path]:
    """Return the final paths of the files that were written for a target, with its own first."""
    beside = {target.with_name(file.name) for file in folder.iterdir()} - _of_a_namesake(target) - {target}
    return [target, *sorted(beside)]


def _move_into_place(folder: Path, target: Path, backups: ExitStack, undoing: ExitStack) -> None:
    """Move a target's files into place. Stale files go first, so a crash cannot leave one beside the new file."""
    try:
        new = _arriving(folder, target)
        _still_locked([*_replaced(target), *new, *folder.iterdir()])  # A lock that lasts fails the move.
        earlier = new_folder(target)
        backups.callback(remove_folder, earlier)
        for file in filter(Path.is_file, _stale(target)):
            _move(file, earlier / file.name, undoing)
        for file in new:
            if file.is_file():
                _back_up(file, earlier / file.name, undoing)
            _move(folder / file.name, file, undoing)
    except OSError as error:
        raise write_error(target, error) from error


def _move(source: Path, destination: Path, undoing: ExitStack) -> None:
    source.replace(destination)
    undoing.callback(_move_back, destination, source)


def _back_up(file: Path, copy: Path, undoing: ExitStack) -> None:
    """Back up a file. A hard link leaves it in place until the new one arrives, but not every disk has links."""
    file.rename(file)  # Windows could not delete a link to an open file, so that fails here.
    try:
        copy.hardlink_to(file)
    except OSError:
        file.replace(copy)
    undoing.callback(_move_back, copy, file)


def _move_back(file: Path, origin: Path) -> None:
    with suppress(OSError):  # A file that could not be replaced is still the earlier one.
        file.replace(origin)


def _of_a_namesake(target: Path) -> set[Path]:
    """Return the style and world files that belong to another layer of the same name, as roads.qml to roads.shp."""
    if not any(target.with_suffix(ending).exists() for ending in LAYER_ENDINGS if ending != target.suffix):
        return set()
    shared = (target.with_suffix(ending) for ending in STALE_AFTER_STEM[".tif"])
    return {file for file in shared if file.exists() and OUR_MARK.encode() not in file.read_bytes()}
