"""Write files under a temporary name and move them into place together, or not at all."""

import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType

from ..errors import HeadscarpError

# Files that describe an older file of the same name, and would misdescribe the new one.
STALE_AFTER_NAME = (".aux.xml", ".ovr", ".msk", ".vat.dbf", "-wal", "-shm")
STALE_AFTER_STEM = {".tif": (".qml", ".tfw"), ".tiff": (".qml", ".tfw"), ".shp": (".qix", ".sbn", ".sbx", ".prj")}
PARTS = {".shp": (".shx", ".dbf", ".cpg")}  # Known beforehand, so that a clash costs no run.
REMADE = ".qml"  # A style is no data, and QGIS lists one for every layer whether it is there or not.
LAYER_ENDINGS = (".tif", ".tiff", ".img", ".asc", ".sdat", ".vrt", ".nc", ".gpkg", ".shp", ".geojson", ".csv")
OUR_MARK = "Styled by Headscarp"


class Staging:
    """A context that hands out temporary paths, and moves their files into place if it ends without an error.

    Whatever is written beside one of the paths, such as a style, moves with it.
    """

    def __init__(self, inputs: Iterable[str | Path] = ()) -> None:
        self._inputs = [Path(path) for path in inputs if not str(path).endswith(REMADE)]
        self._folders: dict[Path, Path] = {}
        self.last_steps: list[Callable[[], None]] = []  # Writes that have no temporary place, as to a database.

    def path(self, target: str | Path) -> Path:
        """Return the temporary path for a target, after checking that it is writable and replaces no input."""
        target = Path(target).resolve()
        parts = map(target.with_suffix, PARTS.get(target.suffix.lower(), ()))
        self._spare_inputs(target, {target, *_stale(target), *parts})
        if target in self._folders:
            raise HeadscarpError(f"Two outputs are both set to {target}. Give each its own file name.")
        if target.is_dir():
            raise HeadscarpError(f"The output {target} is a folder. Give a file name.")
        if target.exists() and not target.stat().st_mode & 0o222:
            raise write_error(target, "the file is read-only")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            self._folders[target] = Path(tempfile.mkdtemp(prefix=".headscarp-", dir=target.parent))
        except OSError as error:
            raise write_error(target, error) from error
        return self._folders[target] / target.name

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
                with ExitStack() as undoing:
                    for target, folder in self._folders.items():
                        self._spare_inputs(target, _arriving(folder, target))
                        _move_into_place(folder, target, undoing)
                    for step in self.last_steps:
                        step()
                    undoing.pop_all()
            elif isinstance(error, OSError) and self._folders:
                raise write_error(next(iter(self._folders)).parent, error) from error
        finally:
            self.last_steps.clear()  # They hold their caller, which holds this.
            for folder in self._folders.values():
                shutil.rmtree(folder, ignore_errors=True)


def write_error(target: Path | str, cause: object) -> HeadscarpError:
    """Build the error for a file that cannot be written, with its cause and the usual remedies."""
    return HeadscarpError(
        f"Cannot write to {target}: {getattr(cause, 'strerror', None) or cause}. Check that the disk has "
        "room, that the folder is writable, and that no other program has the file open."
    )


def _stale(target: Path) -> set[Path]:
    files = {target.with_name(target.name + ending) for ending in STALE_AFTER_NAME}
    files |= {target.with_suffix(ending) for ending in STALE_AFTER_STEM.get(target.suffix.lower(), ())}
    return files - _of_a_namesake(target)


def _arriving(folder: Path, target: Path) -> list[Path]:
    """Return the final paths of the files that were written for a target, with its own first."""
    beside = {target.with_name(file.name) for file in folder.iterdir()} - _of_a_namesake(target) - {target}
    return [target, *sorted(beside)]


def _move_into_place(folder: Path, target: Path, undoing: ExitStack) -> None:
    """Move a target's files into place. Stale files go first, so a crash cannot leave one beside the new file."""
    try:
        new, old = _arriving(folder, target), set(filter(Path.is_file, _stale(target)))
        earlier = Path(tempfile.mkdtemp(dir=folder))
        for file in old.union(new):
            undoing.callback(_restore, earlier / file.name, file, file.exists())
        for file in old:
            file.replace(earlier / file.name)
        for file in new:
            if file.is_file():
                _keep(file, earlier / file.name)
            (folder / file.name).replace(file)
    except OSError as error:
        raise write_error(target, error) from error


def _keep(file: Path, copy: Path) -> None:
    """Back up a file. A hard link leaves it in place until the new one arrives, but not every disk has links."""
    try:
        copy.hardlink_to(file)
    except OSError:
        file.replace(copy)


def _restore(copy: Path, file: Path, existed: bool) -> None:
    with suppress(OSError):  # A file that could not be replaced is still the earlier one.
        if copy.exists():
            copy.replace(file)
        elif not existed:
            file.unlink()


def _of_a_namesake(target: Path) -> set[Path]:
    """Return the style and world files that belong to another layer of the same name, as roads.qml to roads.shp."""
    if not any(target.with_suffix(ending).exists() for ending in LAYER_ENDINGS if ending != target.suffix):
        return set()
    shared = (target.with_suffix(ending) for ending in STALE_AFTER_STEM[".tif"])
    return {file for file in shared if file.exists() and OUR_MARK.encode() not in file.read_bytes()}
