"""Find the memory that a dead link may have meant, without comparing it with every name."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher

from mkdocs_agent_memory.checks.rule import Subject
from mkdocs_agent_memory.links.resolver import TYPES, fold, stem

_MIN_RATIO = 0.8
_MAX_NAME = 80
_RAREST_PIECES = 8
_MAX_PER_PIECE = 30


class _Names:
    def __init__(self, *memories: tuple[str, str]) -> None:
        """Index each memory's file and name."""
        self._files: dict[str, str] = {}
        for file, name in memories:
            for one in (stem(file), name):
                self._files.setdefault(_plain(one), file)
        self._by_piece: dict[str, list[str]] = defaultdict(list)
        for name in self._files:
            for piece in _pieces(name):
                self._by_piece[piece].append(name)

    def nearest(self, target: str) -> str | None:
        wanted = _plain(stem(target))
        lists = sorted(filter(None, map(self._by_piece.get, _pieces(wanted))), key=len)
        votes = Counter(n for names in lists[:_RAREST_PIECES] for n in names[:_MAX_PER_PIECE])
        matchers = {name: SequenceMatcher(None, wanted, name) for name, _ in votes.most_common(3)}
        ratios = [(m.ratio(), n) for n, m in matchers.items() if m.quick_ratio() >= _MIN_RATIO]
        ratio, name = max(ratios, default=(0.0, ""))
        return self._files[name] if ratio >= _MIN_RATIO else None


def near_name(subject: Subject, project: str, target: str) -> str:
    """Suggest a memory of the view, in a sentence to add to a message. Return "" for none."""
    file = subject.cache.call(subject.derived(_names_in, project).nearest, target)
    return f" Did you mean {subject.quote(file)}?" if file else ""


def _names_in(subject: Subject, project: str) -> _Names:
    memories = subject.view.projects[project].memories
    return subject.cache.call(_Names, *((one.file, one.name) for one in memories))


def _plain(name: str) -> str:
    """Fold a name and drop its type prefix, which would make unrelated short names look alike."""
    folded = fold(name[:_MAX_NAME])
    kind, _, rest = folded.partition("-")
    return rest if rest and kind in TYPES else folded


def _pieces(name: str) -> list[str]:
    padded = f" {name} "
    return list(dict.fromkeys(padded[at : at + 3] for at in range(len(name))))
