"""Report instructions that do not reach the agent."""

from collections.abc import Iterator

from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.instructions.codex import BUDGET
from mkdocs_agent_memory.instructions.contexts import LABELS, ProjectContext
from mkdocs_agent_memory.instructions.globs import expressions


@rule(
    "instructions-truncated",
    "warning",
    title="Instructions past the budget",
    reason=f"Codex and the layered model load {BUDGET // 1024} KiB of instructions, from the root "
    "down. The most specific ones come last, so they are lost first.",
    fix="Shorten this file or those above it, and move detail into files that they link to.",
)
def truncated(subject: Subject) -> Iterator[Fault]:
    for context in subject.contexts.projects.values():
        losses, files = _losses(context), context.instructions.values()
        is_layered = any(one.file.startswith(".rules/") for one in files)
        for one in files:
            if found := losses.get(one.route):
                amounts = " and ".join(words for _, words, _ in found)
                # Claude Code loads a long CLAUDE.md whole, and may be the repository's only agent.
                is_felt = is_layered or any(agent != "layered" for *_, agent in found)
                message = f"Of this file's {one.size:,} bytes, {amounts}."
                line = min(found)[0]
                yield Fault(one.content, line, message, severity=None if is_felt else "info")


@rule(
    "rule-never-applies",
    "warning",
    title="Rules that never apply",
    reason="A path-scoped rule loads only for files that its globs match, and one matches none.",
    fix="Point the glob at the files that the rule is about, or remove it.",
)
def never_applies(subject: Subject) -> Iterator[Fault]:
    for one in subject.instructions():
        for glob in one.idle_globs:
            fault = (
                "matches no file in the repository"
                if expressions(glob)
                else "is too long or complex to match any file"
            )
            # `**/*.jsx` beside a `**/*.js` that matches is there for files to come.
            is_spare = glob.startswith("**/") and len(one.idle_globs) < len(one.scope.globs)
            message = f"The glob {subject.quote(glob)} {fault}."
            yield Fault(one.content, one.scope.line, message, severity="info" if is_spare else None)


def _losses(context: ProjectContext) -> dict[str, list[tuple[int, str, str]]]:
    """List by page the first line that is lost, how much loads, and for which agent."""
    losses: dict[str, list[tuple[int, str, str]]] = {}
    for agent, plan in context.plans.items():
        for layer, route in ((shown.step.layer, shown.route) for shown in plan):
            if route and layer.cut_line and layer.kind == "instructions":
                amount = f"{layer.loaded:,}" if layer.loaded else "none"
                words = f"{LABELS[agent]} loads {amount}"
                losses.setdefault(route, []).append((layer.cut_line, words, agent))
    return losses
