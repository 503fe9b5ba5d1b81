"""Replace a built site only once the new one is whole."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.site.site import ASSETS
from mkdocs_agent_memory.sources.walk import real

if sys.platform != "win32":
    import fcntl

log = logging.getLogger("mkdocs.plugins.agent_memory")


@contextmanager
def replacing(site_dir: Path, *, may_hold_anything: bool) -> Iterator[Path]:
    """Yield an empty folder, whose files replace those of `site_dir` if the block succeeds.

    `site_dir` itself stays, with its dot entries, as under MkDocs: it may be a mount, a link or a
    git checkout. Unless it `may_hold_anything`, it must be empty or a site of ours.
    """
    target = real(site_dir)
    work = _work_folder(target)
    new, old = work / "new", work / "old"
    with _locked(work):
        try:
            # With `old`, a build was killed between two renames, and left a mixture of two sites.
            if not may_hold_anything and not old.exists():
                _refuse_foreign(site_dir)
            (work / ".gitignore").write_text("*\n", encoding="utf-8")
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir()
            yield new
            _move_in(new, target, old)
        finally:
            shutil.rmtree(new if old.exists() else work, ignore_errors=True)


def _move_in(new: Path, target: Path, old: Path) -> None:
    target.mkdir(exist_ok=True)
    old.mkdir(exist_ok=True)
    aside = Path(tempfile.mkdtemp(dir=old))
    moves = []
    for name in sorted({entry.name for entry in (*target.iterdir(), *new.iterdir())}):
        if name.startswith(".") and (new / name).is_dir():
            shutil.copytree(new / name, target / name, dirs_exist_ok=True)
        elif not name.startswith(".") or (new / name).exists():
            both = ((target / name, aside / name), (new / name, target / name))
            moves += [(source, place) for source, place in both if os.path.lexists(source)]
    try:
        _move(moves)
    finally:  # after Ctrl-C too, since half of them would leave no site
        _move(moves)
        shutil.rmtree(old, ignore_errors=True)


def _move(moves: list[tuple[Path, Path]]) -> None:
    """Those that are not done yet."""
    for source, place in moves:
        if not os.path.lexists(place):
            shutil.move(source, place)


def _work_folder(target: Path) -> Path:
    """Beside the site, unless files made there would be on another disk or of another group."""
    if os.path.isdir(target):
        own, parent = target.stat(), target.parent.stat()
        is_alike = (own.st_dev, own.st_gid) == (parent.st_dev, parent.st_gid)
        if not (is_alike and os.access(target.parent, os.W_OK)):
            return target / ".building"
    return target.with_name(f".{target.name}.building")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Make the folder and be its only user. The system frees the lock of a killed build."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        if sys.platform == "win32":
            yield
            return
        try:
            descriptor = os.open(folder, os.O_RDONLY)
        except FileNotFoundError:
            continue
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                log.info("agent-memory: Waiting for another build of this site.")
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            if _is_still_at(descriptor, folder):  # the build before this one removes it
                yield
                return
        finally:
            os.close(descriptor)


def _is_still_at(descriptor: int, path: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(descriptor), path.stat())
    return False


def _refuse_foreign(site_dir: Path) -> None:
    """MkDocs empties `site_dir`, and only a mkdocs.yml says that it is a site's."""
    has_files = os.path.isdir(site_dir) and any(p.name[0] != "." for p in site_dir.iterdir())
    if has_files and not _is_our_site(site_dir):
        raise UserError(
            f"{site_dir} holds other files, which a build would delete. "
            "Choose another folder with --site-dir."
        )


def _is_our_site(folder: Path) -> bool:
    """As against a folder that has one somewhere in it. A site's root is where its sitemap is."""
    for assets in folder.rglob(ASSETS):
        mount = assets.parents[1]
        roots = (at for at in (mount, *mount.parents) if os.path.isfile(at / "sitemap.xml"))
        if mount == folder or next(roots, None) == folder:
            return True
    return False
