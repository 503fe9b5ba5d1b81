"""`agent-memory mark`."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import chain
from pathlib import Path
from typing import Literal

import click
import msgspec

from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import say, settings_for
from mkdocs_agent_memory.cli.keeping import open_reviews, published_build, user_name, where_kept
from mkdocs_agent_memory.cli.listing import local_build, the_one
from mkdocs_agent_memory.core.messages import UnreadableError, UserError, count
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.history.texts import text_of
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.reviews.keeping import Keeper
from mkdocs_agent_memory.reviews.published import name_of
from mkdocs_agent_memory.reviews.records import MAX_WORDS, Dismissal, Verdict
from mkdocs_agent_memory.site.panels.review import text_hash
from mkdocs_agent_memory.sources.dates import now
from mkdocs_agent_memory.sources.files import read_text

_Outcome = Literal["ok", "wrong", "lapsed", "private"]
_LEFT_OUT = {
    "lapsed": "whose memory has changed, is gone or is not published",
    "private": "flagged as private: put `private: true` into those memories instead",
}


class _Flag(msgspec.Struct):
    print: str
    kind: Literal["wrong", "outdated", "private"]
    note: str = ""


class _FromBrowser(msgspec.Struct):
    """The file that the digest offers. Its keys and hashes are those of the browser's storage."""

    version: Literal[1]
    marks: dict[str, list[str]]
    flags: dict[str, _Flag] = {}

    def outcome(self, key: str, hashes: set[str]) -> tuple[_Outcome, str]:
        """Return what was said of the file whose present text has these hashes, and the note."""

        def is_present(given: str) -> bool:
            return re.sub(r"\+\d+$", "", given) in hashes

        if not (flag := self.flags.get(key)) or not is_present(flag.print):
            return "ok" if any(map(is_present, self.marks.get(key, ()))) else "lapsed", ""
        if flag.kind == "private":  # its note may say what is private
            return "private", ""
        note = f"Outdated. {flag.note}" if flag.kind == "outdated" else flag.note
        return "wrong", note.strip()


@click.command()
@click.argument("words", nargs=-1, metavar="[NAME ok|wrong] [SOURCE]...")
@flags.source
@click.option("--note", default="", metavar="TEXT", help="Why, for whoever mends the memory.")
@click.option("--by", metavar="NAME", help="Default: your name in the team folder, or git's.")
@click.option("--dismiss", "ids", multiple=True, metavar="ID", help="An agent's finding is none.")
@click.option(
    "--import",
    "file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The marks and flags that the digest offers for download.",
)
def mark(
    words: Sequence[str],
    sources: Sequence[str],
    note: str,
    by: str | None,
    ids: Sequence[str],
    file: Path | None,
) -> None:
    """Record that a memory's present text holds, or is wrong. NAME is as for `show`.

    The verdict lapses when the text changes. No source is changed.
    """
    has_name = not (ids or file)
    if (ids and file) or (has_name and words[1:2] not in (("ok",), ("wrong",))):
        raise click.UsageError("Give either NAME ok, NAME wrong, --dismiss ID or --import FILE.")
    for field, text in (("note", note), ("by", by or "")):
        if len(text) > MAX_WORDS[field]:
            raise UserError(f"--{field} takes at most {MAX_WORDS[field]:,} characters.")
    sources = (*words[2 * has_name :], *sources)
    build = published_build(settings_for(sources))
    marker = _Marker(build, open_reviews(build, sources), by or user_name())
    if file:
        _import(marker, file)
    elif ids:
        _dismiss(marker, ids, note)
    else:
        memory = the_one(words[0], local_build(build.settings))
        if not (published := build.published.named(memory.full_name)):
            why = f"is withheld for {memory.withheld}" if memory.withheld else "is not published"
            raise UserError(f"{memory.full_name} {why}, so nothing may be recorded of it.")
        marker.judge(published, "ok" if words[1] == "ok" else "wrong", note)
        say(f"Marked {memory.full_name} as {words[1]}, until its text changes.")
    say(where_kept(build.settings))


class _Marker:
    def __init__(self, build: Build, keeper: Keeper, by: str) -> None:
        self.build, self.keeper, self.by = build, keeper, by

    def judge(self, file: Memory, verdict: Literal["ok", "wrong"], note: str) -> None:
        """Record a verdict, dated after the last one whatever the clocks say, so that it counts."""
        last = self.build.reviews.verdict(file)
        when = max(now(), last.when + timedelta(seconds=1)) if last else now()
        text = self.build.published.fingerprint(file)
        record = Verdict(
            file=name_of(file), text=text, verdict=verdict, note=note, by=self.by, when=when
        )
        self.keeper.add(record, file)

    def has_said(self, file: Memory, verdict: str, note: str) -> bool:
        """Tell whether this person has given that very verdict on this text."""
        safe = self.build.published.safe_words
        said = verdict, safe(note, "note", file), safe(self.by, "by", file)
        earlier = self.build.reviews.verdicts.get(file.key, ())
        return any((one.verdict, one.note, one.by) == said for one in earlier)


def _dismiss(marker: _Marker, ids: Sequence[str], note: str) -> None:
    findings = {one.id: one for one in marker.build.reviews.findings}
    if unknown := [id_ for id_ in ids if id_ not in findings]:
        raise UserError(
            f"No finding has the id '{unknown[0]}', so nothing was dismissed. `agent-memory check` "
            "gives the ids of agents' findings. For a rule's findings, use `checks.silence`."
        )
    for id_, found, spots, _ in (findings[one] for one in dict.fromkeys(ids)):
        record = Dismissal(
            rule=found.rule, quotes=found.quotes, note=note, by=marker.by, when=now()
        )
        path = marker.keeper.add(record, spots[0].file)
        say(f"Dismissed {id_}. To take that back, delete {path}.")


def _import(marker: _Marker, file: Path) -> None:
    try:
        given = msgspec.json.decode(read_text(file), type=_FromBrowser)
    except (UnreadableError, msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{file} is not a file of marks from the digest: {error}.") from None
    build, local = marker.build, local_build(marker.build.settings)
    published = {one.key: one for one in chain(*build.published.by_project.values())}
    as_served = {one.key: one for one in (*local.view.files.values(), *local.report.instructions)}
    outcomes = Counter[str]()
    for key in dict.fromkeys([*given.flags, *given.marks]):
        memory = published.get(key)
        # A browser may have the hash of the text in either view.
        hashes = {text_hash(text_of(one)) for one in (memory, as_served.get(key)) if one}
        outcome, note = given.outcome(key, hashes) if memory else ("lapsed", "")
        outcomes[outcome] += 1
        if not memory or outcome == "lapsed" or outcome == "private":
            continue
        # Having read a memory in a browser does not answer a colleague who says that it is wrong.
        overrules = outcome == "ok" and build.reviews.is_wrong(memory)
        if not (overrules or marker.has_said(memory, outcome, note)):
            marker.judge(memory, outcome, note)
    say(f"Imported {count(outcomes['ok'], 'mark')} and {count(outcomes['wrong'], 'flag')}.")
    for name, why in _LEFT_OUT.items():
        if outcomes[name]:
            say(f"Left out {outcomes[name]:,} {why}.")
