"""What is wrong with a project's instructions. All of it is safe for the view it was made from."""

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_agent_memory.context.contexts import LABELS, Contexts
from mkdocs_agent_memory.context.globs import expressions
from mkdocs_agent_memory.context.models import BUDGET


class Problem(NamedTuple):
    project: str
    file: str
    line: int
    message: str
    route: str


def instructions_truncated(contexts: Contexts) -> Iterator[Problem]:
    """One for each file that a budget cuts or drops, at the first line that is lost."""
    for project, context in contexts.projects.items():
        losses: dict[str, list[tuple[int, str]]] = {}
        for agent, plan in context.plans.items():
            for layer in (shown.step.layer for shown in plan):
                if layer.cut_line and layer.kind == "instructions":
                    amount = f"{layer.loaded:,}" if layer.loaded else "none"
                    words = f"{LABELS[agent]} loads {amount}"
                    losses.setdefault(layer.file, []).append((layer.cut_line, words))
        for file, found in losses.items():
            if page := context.instructions.get(file):
                message = (
                    f"{' and '.join(words for _, words in found)} of this file's {page.size:,} "
                    f"bytes: the budget of {BUDGET // 1024} KiB is spent from the root down."
                )
                yield Problem(project, file, min(found)[0], message, page.route)


def rules_never_applying(contexts: Contexts) -> Iterator[Problem]:
    """One for each glob that matches no file. What git ignores does not count as a file."""
    for project, context in contexts.projects.items():
        for rule in context.instructions.values():
            for glob in rule.idle_globs:
                message = (
                    f"The glob '{glob}' matches no file in the repository."
                    if expressions(glob)
                    else f"The glob '{glob[:80]}' is too long or complex to match any file."
                )
                yield Problem(project, rule.file, rule.scope.line, message, rule.route)
