"""Windows' rule for open files, imitated on Linux: none can be renamed, replaced or deleted, nor can its folder."""

import os
from contextlib import suppress
from pathlib import Path


def open_files(folder):
    """Those that this process has open in a folder. A test stands for another program by opening one itself."""
    found = set()
    for descriptor in os.listdir("/proc/self/fd"):  # noqa: PTH208
        with suppress(OSError):
            found.add(os.readlink(f"/proc/self/fd/{descriptor}"))  # noqa: PTH115
    return {Path(name) for name in found if f"{name}/".startswith(f"{folder}/") and Path(name).is_file()}


def follow_windows_rules(monkeypatch):
    """Patch what `pathlib` and `shutil.rmtree` call. Return a set that gathers every path that was passed to it."""
    seen = set()

    def guarded(function):
        def call(*paths, **options):
            folder = f"/proc/self/fd/{options['dir_fd']}" if options.get("dir_fd") is not None else ""
            for path in paths:
                seen.add(path := Path(folder, os.fsdecode(path)).resolve())
                if path.exists() and open_files(path):
                    raise PermissionError(13, "The file is being used by another process", str(path))
            return function(*paths, **options)

        return call

    for name in ("rename", "replace", "unlink", "remove", "rmdir"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    return seen
