"""Tell what a git branch has brought, by reading the sources as they were where it began."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.report import Finding
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.reviews.published import text_of
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.walk import real

_ONLY_FILES = [
    word
    for setting in (
        f"core.hooksPath={os.devnull}",
        "filter.lfs.process=",
        "filter.lfs.smudge=",
        "filter.lfs.required=false",
    )
    for word in ("-c", setting)
]
"""A checkout is to run no hook, and git-lfs would ask the network."""
_OWN_NUMBER = re.compile(r"(`[^`]*`)|[\d,]+")
"""A line or a count in a message, and not a number that it quotes."""

_Identity = tuple[object, str]
"""What stays the same of a finding while lines move and counts change, and its line's text."""


class _Fork(NamedTuple):
    root: Path
    base: str
    """The commit that the ref names."""
    start: str
    """The commit at which the branch left it."""


@contextmanager
def at_start(build: Build, ref: str, *stages: pipeline.Stage) -> Iterator[Build]:
    """Build the same view where the branch began, in a scratch clone: the user's is only read."""
    settings = build.settings
    root, _, start = _fork(settings, ref)
    with tempfile.TemporaryDirectory(prefix="agent-memory-") as folder:
        clone = real(Path(folder)) / root.name
        _git(root, "clone", "--quiet", "--shared", "--no-checkout", "--template=", ".", str(clone))
        _git(clone, "remote", "rm", "origin")
        if remote := git.remote(root):
            _git(clone, "remote", "add", "origin", f"https://{remote}")
        _git(clone, *_ONLY_FILES, "checkout", "--quiet", "--detach", start)
        sources = (_moved(source, root, clone) for source in settings.sources or ())
        then = replace(settings, sources=tuple(one for one in sources if one.path.is_dir()))
        # The audit knows a project by its place, which the clone does not have.
        audited = None if then.audit is None else build.answers
        yield pipeline.run(then, published=build.view.published, stages=stages, auditing=audited)


def changed_files(before: Build, build: Build, files: Iterable[Memory]) -> dict[Memory, list[str]]:
    """Keep the files whose published text is new on the branch, each with the lines it gained."""
    changed = {}
    then, now = before.published, build.published
    for file in files:
        old = then.named(file.full_name)
        if not old or then.fingerprint(old) != now.fingerprint(file):
            known = {"", *(then.text(old).value.split("\n") if old else ())}
            changed[file] = [x for x in now.text(file).value.split("\n") if x not in known]
    return changed


def new_findings(before: Build, build: Build) -> list[Finding]:
    """List the findings that were not there before the branch, in whichever file they are."""
    old = Counter(_identities(before, _renames(before, build)))
    new = zip(build.health.findings, _identities(build, {}), strict=True)
    # Equal findings of one file are told apart by their lines' text, as far as that has stayed.
    left = [(finding, what) for finding, (what, line) in new if not _take(old, (what, line))]
    on_any_line = Counter(what for what, _ in old.elements())
    return [finding for finding, what in left if not _take(on_any_line, what)]


def own_changes(build: Build, ref: str) -> list[Change]:
    """List the changes that the branch's commits made, and those that are not committed yet."""
    fork = _fork(build.settings, ref)
    commits = set(_git(fork.root, "rev-list", "HEAD", f"^{fork.base}").split())
    return [
        change
        for change in build.history.changes
        if change.commit in commits
        or (change.basis == "unrecorded" and change.memory.path.is_relative_to(fork.root))
    ]


def _take(counts: Counter[Any], key: object) -> bool:
    """Use up one of `key`, and tell whether there was one left."""
    counts[key] -= 1
    return counts[key] >= 0


def _renames(before: Build, after: Build) -> dict[str, Memory]:
    """Find the memories that have only been renamed, by their old keys."""
    old, new = before.view.files, after.view.files
    added = {text_of(one).value: one for key, one in new.items() if key not in old}
    gone = (one for key, one in old.items() if key not in new)
    return {one.key: added[text] for one in gone if (text := text_of(one).value) in added}


def _identities(build: Build, renames: Mapping[str, Memory]) -> Iterator[_Identity]:
    files = {file.key: file for file in (*build.view.files.values(), *build.report.instructions)}
    for finding in build.health.findings:
        place, line = finding.place, ""
        if file := files.get(place.key or ""):
            lines = zip(file.body.text.lines, file.body.text.value.split("\n"), strict=True)
            line = next((text for number, text in lines if number == finding.line), "")
        words = finding.message
        for key in renames.keys() & {place.key, *finding.others}:
            words = words.replace(files[key].file, renames[key].file)
        name = (renames.get(place.key or "") or place).file
        others = (renames.get(key) or files.get(key) for key in finding.others)
        keys = frozenset(one and one.key for one in others)
        yield (finding.rule, place.folder, name, _OWN_NUMBER.sub(r"\1", words), keys), line


def _moved(source: Source, root: Path, clone: Path) -> Source:
    path = real(source.path)
    is_inside = git.root_of(path) == root
    return replace(source, path=clone / path.relative_to(root)) if is_inside else source


def _fork(settings: Settings, ref: str) -> _Fork:
    """Find the branch's repository: the working folder's if it holds a source, else the first."""
    roots = [root for one in settings.sources or () if (root := git.root_of(real(one.path)))]
    if not roots:
        raise UserError("--base needs a source that is in a git repository. Name one, such as `.`.")
    root = here if (here := git.root_of(real(Path.cwd()))) in roots else roots[0]
    assert root
    if _git(root, "rev-parse", "--is-shallow-repository") == "true":
        raise UserError(
            f"{root} is a shallow clone, so it cannot tell where the branch began. Run "
            "`git fetch --unshallow`, or check out with `fetch-depth: 0`."
        )
    asked = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not (base := (git.run(root, *asked) or b"").decode().strip()):
        raise UserError(f"{root} has no ref '{ref}'. Fetch it, or try 'origin/{ref}'.")
    if not (start := (git.run(root, "merge-base", base, "HEAD") or b"").decode().strip()):
        raise UserError(f"'{ref}' and the current branch have no commit in common.")
    return _Fork(root, base, start)


def _git(folder: Path, *arguments: str) -> str:
    if (output := git.run(folder, *arguments)) is None:
        raise UserError(f"Git is missing, or cannot read {folder}, and --base needs it.")
    return output.decode(errors="replace").strip()
