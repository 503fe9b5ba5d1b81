"""Report what people and their agents have concluded, as far as it still holds."""

from collections.abc import Iterator

from mkdocs_agent_memory.checks.rule import Fault, Rule, Subject, rule
from mkdocs_agent_memory.core.report import Evidence, Said


@rule(
    "marked-wrong",
    "warning",
    title="Marked wrong",
    reason="A person has read this text and says that it is wrong.",
    fix="Check it against the repository, and correct it or keep it for the record.",
)
def marked_wrong(subject: Subject) -> Iterator[Fault]:
    reviews = subject.reviews
    for file in (*subject.view.files.values(), *subject.report.instructions):
        if (verdict := reviews.verdict(file)) and not (verdict.is_ok or file.status):
            said = Said(verdict.by, verdict.when.date(), verdict.note)
            who = f" by {said.by}" if said.by else ""
            message = f"Marked wrong{who} on {said.day}{f': {said.words}' if said.words else '.'}"
            yield Fault(file, 1, message, said=said)


@rule(
    "past-deadline",
    "info",
    title="Past their day",
    reason="The memory's abstract names the day on which it stops holding, and that has passed.",
    fix="Say what came of it, or keep it for the record.",
)
def past_deadline(subject: Subject) -> Iterator[Fault]:
    reviews = subject.reviews
    for memory in subject.view.memories():
        if (day := reviews.expired_on(memory)) and not memory.status:
            yield Fault(memory, 1, f"By its model-written abstract, it held until {day}.")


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


# These faults take reading to find, so no code looks for them.
superseded = Rule(
    "superseded",
    "warning",
    "Superseded",
    "A later memory or an instruction file has replaced what this one still gives as current.",
    "Bring it up to date, or keep it for the record and name its successor.",
)
overtaken_summary = Rule(
    "overtaken-summary",
    "warning",
    "Overtaken summaries",
    "An agent reads the description and the index first, and the text below says otherwise.",
    "Rewrite the description or the index line to say what holds now.",
)
closed_work = Rule(
    "closed-work",
    "info",
    "Finished work",
    "The memory tracks work that is over.",
    "Keep what still teaches something, and keep the rest for the record or remove it.",
)
promote = Rule(
    "promote",
    "info",
    "Worth a rule",
    "A lesson that holds for everyone reaches only the agent whose memory has it.",
    "Add the lesson to CLAUDE.md or a rule file, and then remove it from memory.",
)
