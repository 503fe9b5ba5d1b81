"""Report notes on ongoing work that nobody has touched."""

import os
from collections.abc import Iterator
from datetime import UTC, date, datetime

from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.wording import count


@rule(
    "old",
    "info",
    title="Old project notes",
    reason="A `project` memory describes work in progress, and goes out of date sooner than most.",
    fix="Check that it still holds, then update it or remove it.",
)
def old(subject: Subject) -> Iterator[Fault]:
    days, now = subject.settings.checking.old_after_days, today()
    # A copy or an archive sets a file's time. A shallow clone's date errs only on the new side.
    dated = (m for m in subject.view.memories() if m.type == "project" and m.date_source != "file")
    for memory in sorted(dated, key=lambda memory: memory.modified):
        changed = memory.modified.date()
        if (now - changed).days > days and not memory.status:
            yield Fault(memory, 1, f"Unchanged since {changed}, over {count(days, 'day')} ago.")


def today() -> date:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return (datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)).date()
    except (ValueError, OverflowError, OSError):
        raise UserError("SOURCE_DATE_EPOCH must be a whole number of seconds since 1970.") from None
