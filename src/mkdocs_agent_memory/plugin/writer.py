"""Write our files into `site_dir`, and under `serve` only those that changed."""

import os
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

_ASIDE = ".agent-memory/aside"
"""MkDocs empties `site_dir` before each build, but for its dot entries."""


class SiteWriter:
    """Lives as long as the plugin. Paths are relative to `site_dir`."""

    def __init__(self) -> None:
        self._site_dir = ""
        self._written: dict[str, object] = {}
        """What each file in the kept folders was made from. None if MkDocs wrote it."""
        self._kept: list[str] = []
        self._folders: set[str] = set()

    def set_aside(self, site_dir: str) -> None:
        """Save the last build's folders from being emptied. `bring_back` must follow."""
        self._site_dir = site_dir
        shutil.rmtree(Path(site_dir, _ASIDE), ignore_errors=True)
        self._move(lambda inside, aside: (inside, aside))

    def bring_back(self, paths: Collection[str], keep: list[str]) -> None:
        """Restore the folders, less the files not in `paths`. `keep` is what to save next time."""
        self._move(lambda inside, aside: (aside, inside))
        kept = tuple(self._kept)
        self._written = {path: v for path, v in self._written.items() if path.startswith(kept)}
        for path in self._written.keys() - paths:
            del self._written[path]
            file = Path(self._site_dir, path)
            file.unlink(missing_ok=True)
            with suppress(OSError):
                for folder in file.parents[: path.count("/")]:
                    folder.rmdir()
        self._written = dict.fromkeys(paths) | self._written if keep else {}
        self._kept, self._folders = keep, set()

    def write(self, path: str, made_from: object, make: Callable[[], str]) -> None:
        """Skipped if the file is still there and was made from an equal value."""
        if self._written.get(path) != made_from:
            self.put(path, make().encode(errors="xmlcharrefreplace"), made_from)

    def forget(self) -> None:
        """After a failed build, nothing is known of the files."""
        self._written, self._kept = {}, []

    def put(self, path: str, data: bytes, made_from: object = None) -> None:
        # Plain strings: pathlib would double the time that this takes.
        file = f"{self._site_dir}/{path}"
        folder = file.rpartition("/")[0]
        if folder not in self._folders:
            os.makedirs(folder, exist_ok=True)  # noqa: PTH103
            self._folders.add(folder)
        with open(file, "wb") as stream:  # noqa: PTH123
            stream.write(data)
        if self._kept:
            self._written[path] = made_from

    def _move(self, direction: Callable[[Path, Path], tuple[Path, Path]]) -> None:
        for number, folder in enumerate(self._kept):
            inside, aside = Path(self._site_dir, folder), Path(self._site_dir, _ASIDE, str(number))
            source, target = direction(inside, aside)
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
