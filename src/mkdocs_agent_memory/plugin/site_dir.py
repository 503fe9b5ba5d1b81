"""Replace a built site only once the new one is whole, and delete only what a build wrote."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.site.site import ASSETS
from mkdocs_agent_memory.sources.walk import is_image, real

log = logging.getLogger("mkdocs.plugins.agent_memory")

_LIST = ".agent-memory-files"
"""In a site: a hash of the path of each file that a build wrote, one to a line."""
_GENERATED = ("changes", "graph", ASSETS)
"""With each project's, the folders below the mount that hold memory in other files than pages."""
_KINDS = (".html", ".md", ".js", ".css", ".json", ".bin", ".xml")


@contextmanager
def replacing(site_dir: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files replace the last build's if the block succeeds.

    `site_dir` itself stays, with its dot entries and all else that no build wrote: it may be a
    mount, a link or a git checkout.
    """
    target = real(site_dir)
    work = _work_folder(target)
    new, old = work / "new", work / "old"
    waiting = partial(log.info, "agent-memory: Waiting for another build of this site.")
    with storage.locked_folder(work, waiting):
        try:
            if not os.path.exists(target / _LIST) and _files(target) and not _mounts(target):
                raise UserError(
                    f"{site_dir} holds files that no build of this site wrote. Empty it, or "
                    "choose another folder with --site-dir."
                )
            (work / ".gitignore").write_text("*\n", encoding="utf-8")
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir()
            yield new
            _swap(new, target, old)
        finally:
            shutil.rmtree(new if old.exists() else work, ignore_errors=True)


def foreign_files(site_dir: Path) -> set[str]:
    """Return the paths of the files in a site that no build wrote."""
    files = _files(site_dir)
    if os.path.isfile(site_dir / _LIST):
        listed = set((site_dir / _LIST).read_bytes().split())
        files = {file for file in files if _hash(file) not in listed}
        # Unless a build that failed, or an earlier release's, has written pages since.
        pages = (site_dir / file for file in files if file.endswith(".html"))
        if not any(_is_our_page(page) and _is_in_projects(page, site_dir) for page in pages):
            return files
    return files - _recognised(site_dir, files)


def list_files(site_dir: Path, but: Collection[str] = ()) -> None:
    """Note in a finished site that a build wrote all its files, but for these."""
    _write_list(site_dir, _files(site_dir).difference(but))


def forget_files(site_dir: Path) -> None:
    """Remove the list from a site that MkDocs has emptied, which leaves dot files."""
    (site_dir / _LIST).unlink(missing_ok=True)


def _swap(new: Path, target: Path, old: Path) -> None:
    """Move the new site in, around the files that no build wrote."""
    written, foreign = _files(new), foreign_files(target)
    is_listed = os.path.exists(target / _LIST)
    taken = written | {str(folder) for file in written for folder in PurePosixPath(file).parents}
    for file in sorted(foreign):
        if file in written and not is_listed:  # such as the theme's, which nothing tells apart
            foreign.remove(file)
        elif file in taken or not written.isdisjoint(map(str, PurePosixPath(file).parents)):
            raise UserError(f"{target / file} would be replaced, but no build wrote it. Move it.")
    earlier = _files(target) - foreign
    replaced = {file.partition("/")[0] for file in written | earlier}
    for file in foreign:
        if file.partition("/")[0] in replaced:
            (new / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(target / file, new / file, follow_symlinks=False)
    (new / _LIST).unlink(missing_ok=True)
    target.mkdir(exist_ok=True)
    _write_list(target, earlier | written)  # a kill between two renames leaves some of each
    _move_in(new, target, old, replaced)
    _write_list(target, written)


def _move_in(new: Path, target: Path, old: Path, replaced: set[str]) -> None:
    old.mkdir(exist_ok=True)
    aside = Path(tempfile.mkdtemp(dir=old))
    moves = []
    for name in sorted(replaced.union(entry.name for entry in new.iterdir())):
        if name.startswith(".") and (new / name).is_dir():
            shutil.copytree(new / name, target / name, dirs_exist_ok=True)
        else:
            both = ((target / name, aside / name), (new / name, target / name))
            moves += [(source, place) for source, place in both if os.path.lexists(source)]
    try:
        _move(moves)
    finally:  # after Ctrl-C too, since half of them would leave no site
        _move(moves)
        shutil.rmtree(old, ignore_errors=True)


def _move(moves: list[tuple[Path, Path]]) -> None:
    """Do the moves that are not done yet."""
    for source, place in moves:
        if not os.path.lexists(place):
            shutil.move(source, place)


def _work_folder(target: Path) -> Path:
    """Choose where to build: beside the site, unless that is another disk or group."""
    if os.path.isdir(target):
        own, parent = target.stat(), target.parent.stat()
        is_alike = (own.st_dev, own.st_gid) == (parent.st_dev, parent.st_gid)
        if not (is_alike and os.access(target.parent, os.W_OK)):
            return target / ".building"
    return target.with_name(f".{target.name}.building")


def _files(folder: Path, prefix: str = "") -> set[str]:
    """List the files and links at any depth, without the dot entries at the top."""
    found: set[str] = set()
    for entry in os.scandir(folder / prefix) if os.path.isdir(folder / prefix) else ():
        if prefix or not entry.name.startswith("."):
            name = prefix + entry.name
            found |= _files(folder, f"{name}/") if entry.is_dir(follow_symlinks=False) else {name}
    return found


def _hash(file: str) -> bytes:
    return hashlib.sha256(os.fsencode(file)).hexdigest()[:16].encode()


def _write_list(site_dir: Path, files: Iterable[str]) -> None:
    data = b"".join(sorted(_hash(file) + b"\n" for file in files))
    storage.write_whole(site_dir / _LIST, data, site_dir / f"{_LIST}.new")


def _recognised(site_dir: Path, files: set[str]) -> set[str]:
    """Tell our files by their place and content, in a site that lacks its list."""
    mounts = _mounts(site_dir)
    folders = [mount / name for mount in mounts for name in _GENERATED]
    pages = (page for mount in mounts for page in mount.glob("projects/*/index.html"))
    folders += [page.parent for page in pages if _is_our_page(page)]

    def is_ours(path: Path) -> bool:
        is_our_kind = path.suffix in _KINDS or is_image(path.name) or path.name == "LICENSE"
        is_generated = is_our_kind and any(path.is_relative_to(folder) for folder in folders)
        is_page = _is_our_page(path) and _root_of(path.parent) in (site_dir, None)
        return is_page or (is_generated and not path.is_symlink())

    return {file for file in files if is_ours(site_dir / file)} if mounts else set()


def _is_our_page(path: Path) -> bool:
    return path.suffix == ".html" and not path.is_symlink() and ASSETS.encode() in path.read_bytes()


def _is_in_projects(page: Path, site_dir: Path) -> bool:
    """Tell whether a page lies where this site has its memory, and so is not a user's copy."""
    folders = (at.parent for at in page.parents if at.name == "projects")
    return any(os.path.isdir(at / ASSETS) and _root_of(at) in (site_dir, None) for at in folders)


def _root_of(folder: Path) -> Path | None:
    """Find the root of the site that holds a folder, by its sitemap."""
    roots = (at for at in (folder, *folder.parents) if os.path.isfile(at / "sitemap.xml"))
    return next(roots, None)


def _mounts(site_dir: Path) -> list[Path]:
    """Find our pages in this site, as against in one below it."""
    found = []
    for assets in site_dir.rglob(ASSETS):
        mount = assets.parents[1]
        if mount == site_dir or _root_of(mount) == site_dir:
            found.append(mount)
    return found
