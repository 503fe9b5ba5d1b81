"""Find the memory that a dead link may have meant, without comparing it with every name."""

from collections import Counter, defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache

from mkdocs_agent_memory.checks.rule import Subject
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.links.resolver import TYPES, fold, stem

_MIN_RATIO = 0.8
_MAX_NAME = 80
_RAREST_PIECES = 8
_MAX_PER_PIECE = 30


class _Names:
    def __init__(self, project: Project) -> None:
        self._memories: dict[str, Memory] = {}
        for memory in project.memories:
            for name in (stem(memory.file), memory.name):
                self._memories.setdefault(_plain(name), memory)
        self._by_piece: dict[str, list[str]] = defaultdict(list)
        for name in self._memories:
            for piece in _pieces(name):
                self._by_piece[piece].append(name)

    def nearest(self, target: str) -> Memory | None:
        wanted = _plain(stem(target))
        lists = sorted(filter(None, map(self._by_piece.get, _pieces(wanted))), key=len)
        votes = Counter(n for names in lists[:_RAREST_PIECES] for n in names[:_MAX_PER_PIECE])
        ratios = [(SequenceMatcher(None, wanted, n).ratio(), n) for n, _ in votes.most_common(3)]
        ratio, name = max(ratios, default=(0.0, ""))
        return self._memories[name] if ratio >= _MIN_RATIO else None


def near_name(subject: Subject, project: str, target: str) -> str:
    """Suggest a memory of the view, in a sentence to add to a message. Return "" for none."""
    names_in = subject.derived(_by_project)
    memory = names_in(project).nearest(target)
    return f" Did you mean {subject.quote(memory.file)}?" if memory else ""


def _by_project(subject: Subject) -> Callable[[str], _Names]:
    projects = subject.view.projects
    return cache(lambda project: _Names(projects[project]))


def _plain(name: str) -> str:
    """Fold a name and drop its type prefix, which would make unrelated short names look alike."""
    folded = fold(name[:_MAX_NAME])
    kind, _, rest = folded.partition("-")
    return rest if rest and kind in TYPES else folded


def _pieces(name: str) -> list[str]:
    padded = f" {name} "
    return list(dict.fromkeys(padded[at : at + 3] for at in range(len(name))))
