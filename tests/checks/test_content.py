"""The rules that read what memory says: open work, summaries, deadlines and lessons."""

from datetime import UTC, datetime

import pytest
from support.checks import findings, places
from support.site import commit, note, write, write_memory

from mkdocs_agent_memory.model.settings import Checking, Source

FRESH = "Never reuse a fixture database between integration tests: create a fresh schema for each."
AFRESH = (
    "Each integration test must create its own fresh schema, and never share a fixture database."
)
OTHERS = {
    "c.md": note("Sign every release tag with the hardware key.", type="feedback"),
    "d.md": note("Write error messages that name the cause and the cure.", type="feedback"),
}


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(datetime(2026, 7, 1, tzinfo=UTC).timestamp())))


def dated(body, day="2026-05-01", **keys):
    """With no other key, its body starts on line 5."""
    return note(body, modified=day, **keys)


def then(older, newer):
    return {"a.md": dated(older), "b.md": dated(newer, "2026-05-09")}


def listed(hook, body, **keys):
    return {"MEMORY.md": f"# Index\n- [A](a.md) — {hook}\n", "a.md": dated(body, **keys)}


CLOSED = [
    ("PR #41 is open, awaiting review.", "PR #41 was merged on Friday."),
    ("Issue 41 is still open.", "Closed #41 with the new parser."),
    ("Next: #41 and the docs.", "#41 is done."),
    ("Search filters (#41) — pending", "Shipped the filters (#41)."),
    ("| SHOP-41 | Refunds | in progress |", "| SHOP-41 | Refunds | ✅ |"),
    ("- [ ] SHOP-41 refunds", "- [x] SHOP-41 refunds"),
    ("`feat/gift-cards` is not merged yet.", "Merged `feat/gift-cards` into main."),
    ("PR #41 (gift cards): OPEN", "PR #41: MERGED"),
    ("Waiting on #41.", "#41 landed, so the importer can start."),
    ("TODO: invoice export to CSV", "Invoice export to CSV — done."),
    ("#41 is parked.", "#41 is solved."),
    ("#41 머지 대기", "#41 머지 완료"),
    ("#41 尚未合并", "#41 已合并"),
    ("#41 chưa làm", "#41 đã xong"),
    ("Далі: SHOP-41", "SHOP-41 зроблено"),
]
NOT_CLOSED = [
    ("#41 is pending.", "#42 is done."),
    ("#41 is pending.", "#41 is not done."),
    ("#41 is pending.", "Deploy once #41 is merged."),
    ("#41 is pending.", "#41 is partly done."),
    ("#41 is pending.", "#41 was merged.\n\n#41 is open again, and in progress."),
    ("#41 was merged.", "#41 is open, with a regression."),
    ("#41 is awaiting review.", "#41 is implemented."),
    ("#41 is not deployed yet.", "#41 was merged."),
    ("Cleanup left over from #41 is pending.", "#41 was merged."),
    ("#41 was pending for a week.", "#41 is done."),
    ("~~#41 is pending~~", "#41 is done."),
    ("```\nTODO #41\n```", "#41 is done."),
    ("The `pending` state comes from #41.", "#41 is done."),
    ("Phase 2 is pending.", "Phase 2 of the other project is done."),
    ("TODO: run migration 58 on staging", "Done: run migration 62 on staging"),
    ("The cache of #41 was dropped. #41 got trimmed in review.", "#41 is done."),
    ("Run #41 is still blocked.", "Run #41 is done."),
    ("Next: PR2 of the gift cards.", "PR2 of the search is merged."),
    ("#41 moves from Pending → Partial.", "#41 is done."),
    ("It closes the only pending item, #41.", "#41 is done."),
    ("#41 is pending.", "#41 (the list by status and urgency ✅)"),
    ("Search works, every linter green, awaiting your approval.", "Fixed, every linter green."),
    ("Cart (code; review pending): `cart.ts` sums up prices", "Done: `cart.ts` sums up prices"),
    ("#41 is pending.", "## Why the old fix for the cart was shipped too soon\n- #41 x"),
    ("UTF-8 names are pending.", "UTF-8 logging is done."),
]


@pytest.mark.parametrize(("older", "newer"), CLOSED)
def test_a_newer_memory_closes_work(tmp_path, older, newer):
    write_memory(tmp_path, then(older, newer))
    (found,) = findings(tmp_path, "closed-work")
    assert (found.place.file, found.line, found.severity) == ("a.md", 5, "info")
    ((place, line, quote),) = found.evidence
    assert (place.key, line) == ("shop/b", 5)
    assert f"line 5 of `b.md` says `{quote}`" in found.message


@pytest.mark.parametrize(("older", "newer"), NOT_CLOSED)
def test_work_stays_open(tmp_path, older, newer):
    write_memory(tmp_path, then(older, newer))
    assert findings(tmp_path, "closed-work") == []


FIRES = [
    ("closed-work", {"a.md": "Phase 2 is next.\n\nPhase 2 is complete."}, "a.md:1", "line 3 says"),
    ("closed-work", {"a.md": "**Status:** in progress\n\nUpdate: done."}, "a.md:1", "line 3"),
    ("closed-work", then("## Open issues\n- #7 x\n- #8 y", "Fixed #8."), "a.md:7", "`#8 y`"),
    ("closed-work", then("Next steps:\n1. #8 y", "## Done\n- #8 y"), "a.md:6", "line 6 of"),
    (
        "closed-work",
        {"a.md": "## 2026-05-09\n#8 is merged.\n## 2026-05-01\n#8 is in review."},
        "a.md:4",
        "line 2",
    ),
    (
        "closed-work",
        listed("#8 in review", "Text.") | {"b.md": dated("#8 merged", "2026-05-09")},
        "MEMORY.md:2",
        "The index line says `[A] — #8 in review`",
    ),
    (
        "overtaken-summary",
        listed("PR open, awaiting review", "Merged."),
        "MEMORY.md:2",
        "`Merged.`",
    ),
    (
        "closed-work",
        then("", "#8 was merged.") | {"a.md": dated("Awaiting review.", description='"Fix #8"')},
        "a.md:6",
        "`Awaiting review.`",
    ),
    ("overtaken-summary", listed("in progress", "**Status:** DONE"), "MEMORY.md:2", "DONE"),
    (
        "overtaken-summary",
        {"a.md": note("SHOP-8 is fixed.", description="SHOP-8 is pending")},
        "a.md:2",
        "The description says",
    ),
    (
        "overtaken-summary",
        {"a.md": note("> **SUPERSEDED** by the queue.", description="How mail is sent")},
        "a.md:2",
        "as current",
    ),
    ("overtaken-summary", listed("OUTDATED, see b", "Use cron."), "a.md:1", "line 2 of"),
    ("overtaken-summary", listed("Mail (RESOLVED)", "The fix is pending."), "a.md:1", "RESOLVED"),
    (
        "overtaken-summary",
        listed("7 workers", "Text.", description="12 workers send mail"),
        "MEMORY.md:2",
        "`7 workers`",
    ),
    ("closed-work", {"a.md": "Phases 3-5 planned.\n\nPhase 4 is done."}, "a.md:1", "line 3"),
    ("closed-work", {"a.md": "Next: P8d.\n\nP8d is done."}, "a.md:1", "line 3"),
    ("overtaken-summary", listed("iters 2-4 (a, b) pending", "Iter 3 DONE"), "MEMORY.md:2", "3"),
    ("overtaken-summary", listed("cron — SUPERSEDED by b", "Use cron."), "a.md:1", "line 2 of"),
    (
        "overtaken-summary",
        listed("cards (researched, NOT built)", "ALL 3 PHASES DONE."),
        "MEMORY.md:2",
        "ALL 3",
    ),
    ("closed-work", {"a.md": "Next: M3.\n\nM3 is done."}, "a.md:1", "line 3"),
    ("closed-work", {"a.md": "Phase B is next.\n\nShipped Phase B."}, "a.md:1", "line 3"),
    (
        "overtaken-summary",
        listed("planned: gift cards", "Text.\n\n**Shipped 2026-04-02** with refunds."),
        "MEMORY.md:2",
        "line 7 of",
    ),
    (
        "overtaken-summary",
        {"a.md": note("Status: the form is built.", description="Plan to sell gift cards")},
        "a.md:2",
        "The description says",
    ),
    (
        "overtaken-summary",
        {"a.md": "# Cards\nProposed feature.\n\nBUILT (see the form)."},
        "a.md:2",
        "The first paragraph says",
    ),
    (
        "overtaken-summary",
        listed("40 tests pass", "Now 52 tests pass."),
        "MEMORY.md:2",
        "`40 tests pass`",
    ),
    ("past-deadline", {"a.md": "One.\nDeadline: 2026-06-30."}, "a.md:2", "2026-06-30 has passed"),
    ("past-deadline", {"a.md": "The freeze lasts until March 5, 2026."}, "a.md:1", "2026-03-05"),
    ("past-deadline", {"a.md": "The audit must ship by 2026-03-05."}, "a.md:1", "must ship"),
    ("past-deadline", {"a.md": "The key expires on 19/05/2026."}, "a.md:1", "2026-05-19"),
    ("past-deadline", {"a.md": "인증서 만료: 2026년 5월 2일"}, "a.md:1", "2026-05-02"),
    ("past-deadline", {"a.md": dated("The launch is planned for 12 May.")}, "a.md:5", "2026-05-12"),
    ("past-deadline", {"a.md": dated("Due Jan 9.", "2025-12-20")}, "a.md:5", "2026-01-09"),
    ("past-deadline", {"a.md": note(description="Due 2026-06-01")}, "a.md:2", "Due"),
    (
        "repeated-lesson",
        {"a.md": note(FRESH, type="feedback"), "b.md": note(AFRESH, type="feedback"), **OTHERS},
        "b.md:5",
        "line 5 of `a.md` says `Never reuse",
    ),
]
QUIET = [
    ("closed-work", {"a.md": "Phase 2 is complete.\n\nPhase 2 cleanup is pending."}),
    (
        "closed-work",
        then("#8 is pending.", "#8 is done.")
        | {"a.md": note("#8 is pending.", status="archived", modified="2026-01-01")},
    ),
    ("overtaken-summary", listed("not merged", "Part one is merged.\n\nThe rest is not merged.")),
    ("overtaken-summary", listed("awaiting review", "The parser is implemented.")),
    ("overtaken-summary", listed("SUPERSEDED", "Use cron.", status="superseded")),
    ("overtaken-summary", listed("Deprecated APIs to avoid", "Use the new client.")),
    ("overtaken-summary", {"a.md": note("Outdated lockfiles break CI.", description="Locks")}),
    ("overtaken-summary", listed("planned: gift cards", "Fixed the typo.\n\nDone: a sketch.")),
    ("overtaken-summary", listed("planned: gift cards", "Status: not built.")),
    ("closed-work", {"MEMORY.md": "- [A](a.md) — Phase 1 is next\n- [B](b.md) — Phase 1 done"}),
    (
        "repeated-lesson",
        {
            "a.md": note("Obey ~/vault/harbor-office/yearly-brand-charter.md", type="feedback"),
            "b.md": note(
                "Never print ~/vault/harbor-office/yearly-brand-charter.md", type="feedback"
            ),
            **OTHERS,
        },
    ),
    ("overtaken-summary", listed("40 tests pass", "Of 40 in all, 12 tests pass offline.")),
    ("overtaken-summary", listed("Phase 1 done, search pending, more", "Phase 1 is done, yes.")),
    (
        "overtaken-summary",
        listed("awaiting merge", f"The audit of {'forms and ' * 15}carts closed a gap."),
    ),
    ("past-deadline", {"a.md": dated("[Read Before You Buy](/post) — 2026-05-20")}),
    ("past-deadline", {"a.md": "Deadline: 2026-07-01. It is due 2027-01-01."}),
    ("past-deadline", {"a.md": "The deadline was 2026-03-05, and we met it."}),
    ("past-deadline", {"a.md": "Due 2026-03-05 ✅"}),
    ("past-deadline", {"a.md": "Until 2026-03-05 the job failed nightly."}),
    ("past-deadline", {"a.md": "Found on 2026-03-05 by Ann, due to a typo."}),
    ("past-deadline", {"a.md": "```\nexpires: 2026-03-05\n```\nDue 2026-02-31."}),
    ("past-deadline", {"a.md": note("Due 2026-03-05.", status="outdated")}),
    ("repeated-lesson", {"a.md": note(FRESH, type="feedback"), **OTHERS}),
    ("repeated-lesson", dict.fromkeys(("a.md", "b.md"), note(FRESH, type="feedback"))),
]


@pytest.mark.parametrize(("rule", "files", "place", "words"), FIRES)
def test_fires(tmp_path, rule, files, place, words):
    write_memory(tmp_path, files)
    found = findings(tmp_path, rule)
    assert places(found) == [place]
    assert words in found[0].message
    assert found[0].severity == "info"


@pytest.mark.parametrize(("rule", "files"), QUIET)
def test_stays_quiet(tmp_path, rule, files):
    write_memory(tmp_path, files)
    assert findings(tmp_path, rule) == []


def test_a_published_finding_has_no_withheld_evidence(tmp_path):
    closers = {
        "b.md": dated("#8 is done.", "2026-05-09", private="true"),
        "c.md": dated("Text. <private>#9 is done.</private>", "2026-05-09"),
    }
    write_memory(tmp_path, {"a.md": dated("#8 is pending.\n\n#9 is pending."), **closers})
    assert "a.md:5" in places(findings(tmp_path, "closed-work"))
    assert findings(tmp_path, "closed-work", published=True) == []


def test_a_lesson_of_two_projects_is_a_candidate_for_a_shared_rule(tmp_path):
    write_memory(tmp_path, {"a.md": note(FRESH, type="feedback"), **OTHERS}, "-home-dev-app")
    write_memory(tmp_path, {"b.md": note(AFRESH, type="feedback")})
    (found,) = findings(tmp_path, "repeated-lesson")
    assert "`a.md` in `app`" in found.message
    assert "shared instruction file" in found.fix
    silence = Checking(silence={"repeated-lesson": ("app/a.md",)})
    assert findings(tmp_path, "repeated-lesson", checking=silence) == []


@pytest.mark.parametrize(
    ("file", "is_published"), [("CLAUDE.md", True), ("CLAUDE.local.md", False)]
)
def test_a_lesson_that_an_instruction_file_has(tmp_path, file, is_published):
    rules = f"# Rules\n\n- Indent with tabs in every Makefile.\n- {AFRESH}\n"
    commit(write(tmp_path, {file: rules, ".claude/memory/a.md": note(FRESH, type="feedback")}))
    (found,) = findings(tmp_path, "repeated-lesson", sources=(Source(tmp_path),))
    ((place, line, quote),) = found.evidence
    assert (place.file, line, quote) == (file, 4, AFRESH)
    published = findings(tmp_path, "repeated-lesson", sources=(Source(tmp_path),), published=True)
    assert bool(published) == is_published


def test_a_table_of_an_instruction_file_teaches_no_lesson(tmp_path):
    rules = f"- Indent with tabs in every Makefile.\n\n| `db.py` | {AFRESH} |\n"
    commit(
        write(tmp_path, {"CLAUDE.md": rules, ".claude/memory/a.md": note(FRESH, type="feedback")})
    )
    assert findings(tmp_path, "repeated-lesson", sources=(Source(tmp_path),)) == []
