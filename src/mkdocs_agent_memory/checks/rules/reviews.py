"""Report what people and their agents have concluded, as far as it still holds."""

from collections.abc import Iterator

from mkdocs_agent_memory.checks.rule import Fault, Rule, Subject, rule
from mkdocs_agent_memory.core.report import Evidence, Said, Severity
from mkdocs_agent_memory.sources.dates import now


@rule(
    "marked-wrong",
    "warning",
    title="Marked wrong",
    reason="A person has read this text and says that it is wrong.",
    fix="Check it against the repository, and correct it or keep it for the record.",
)
def marked_wrong(subject: Subject) -> Iterator[Fault]:
    for file in (*subject.view.files.values(), *subject.report.instructions):
        if (verdict := subject.reviews.verdict(file)) and not (verdict.is_ok or file.status):
            said = Said(verdict.by, verdict.when.date(), verdict.note)
            who = f" by {said.by}" if said.by else ""
            message = f"Marked wrong{who} on {said.day}{f': {said.words}' if said.words else '.'}"
            yield Fault(subject.place(file), 1, message, said=said)


@rule(
    "past-deadline",
    "info",
    title="Past their day",
    reason="The memory's abstract names the day on which it stops holding, and that has passed.",
    fix="Say what came of it, or keep it for the record.",
)
def past_deadline(subject: Subject) -> Iterator[Fault]:
    today = now().date()
    for memory in subject.view.memories():
        abstract = subject.reviews.abstract(memory)
        if abstract and abstract.expires and abstract.expires < today and not memory.status:
            yield Fault(
                memory, 1, f"By its model-written abstract, it held until {abstract.expires}."
            )


def raised_by_agents(subject: Subject, name: str) -> Iterator[Fault]:
    """Yield the findings of one rule that agents have reported."""
    for raised in subject.reviews.shown_findings():
        if (record := raised.record).rule != name:
            continue
        here, *others = evidence = tuple(
            Evidence(subject.place(spot.file), spot.lines[0], quote.text)
            for spot, quote in zip(raised.spots, record.quotes, strict=True)
        )
        said = Said(raised.by, record.when.date(), record.why, raised.id, record.edit)
        yield Fault(
            here.place,
            here.line,
            f"Model-written ({said.by}, {said.day}): {said.words}".rstrip(": "),
            tuple(o.place.key for o in others if o.place.key and o.place != here.place),
            evidence=evidence,
            said=said,
        )


def _found_by_agents(name: str, severity: Severity, title: str, reason: str, fix: str) -> Rule:
    """Describe a fault that takes reading to find, so that no code looks for it."""
    return rule(name, severity, title=title, reason=reason, fix=fix)(lambda _: ())


superseded = _found_by_agents(
    "superseded",
    "warning",
    "Superseded",
    "A later memory or an instruction file has replaced what this one still gives as current.",
    "Bring it up to date, or keep it for the record and name its successor.",
)
overtaken_summary = _found_by_agents(
    "overtaken-summary",
    "warning",
    "Overtaken summaries",
    "An agent reads the description and the index first, and the text below says otherwise.",
    "Rewrite the description or the index line to say what holds now.",
)
closed_work = _found_by_agents(
    "closed-work",
    "info",
    "Finished work",
    "The memory tracks work that is over.",
    "Keep what still teaches something, and keep the rest for the record or remove it.",
)
promote = _found_by_agents(
    "promote",
    "info",
    "Worth a rule",
    "A lesson that holds for everyone reaches only the agent whose memory has it.",
    "Add the lesson to CLAUDE.md or a rule file, and then remove it from memory.",
)
