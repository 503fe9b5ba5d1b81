"""`agent-memory describe`, and what the site and search make of abstracts."""

import json
import random
import re

import pytest
from playwright.sync_api import expect
from support.agent import Agent, Reviewed, abstract
from support.browser import hosted
from support.site import build, command, configure, note, serving, write, write_memory

TOKEN = "ghp_" + "".join(random.Random(3).choices("abcdefghijkLMNOPQRS0123456789", k=36))
SHOP = "memory/projects/shop/"
FILES = {
    "MEMORY.md": "## Ops\n- [[golem]]\n- [[freeze]]\n## Money\n- [[ledger]]\n",
    "golem.md": note("Golem: always `--supervised`.", type="feedback"),
    "ledger.md": note("Beträge stehen in Cent. Ask ann@one.test.", description="Ledger units"),
    "freeze.md": note("No deploys until 4 March.", type="project"),
    "old.md": note("Amounts are floats.", status="superseded"),
    "plain.md": note("Backups run at night.", type="reference"),
    "me.md": note("zqprivate", private="true"),
}
ABSTRACTS = [
    abstract("shop/golem.md", "Never leave the <b>robot</b> unattended.", topic="Safety"),
    abstract("shop/ledger.md", "Sums are whole cents.", ["How is zqmoney stored?"], "Payments"),
    abstract("shop/freeze.md", "Releases are paused.", topic="Releases", expires="2026-03-04"),
    abstract("shop/old.md", "Sums were fractions.", topic="payments"),
]


def sent(prompt):
    return re.findall(r"^> file: (.+)", prompt, re.MULTILINE)


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    site = Reviewed(tmp_path_factory.mktemp("abstracts"), FILES)
    site.answer("describe", abstracts=ABSTRACTS)
    return site, build(site.folder, **site.options)


def test_a_second_run_sends_only_what_is_new_with_the_topics_so_far(tmp_path):
    site = Reviewed(tmp_path / "site", FILES)
    agent = Agent(tmp_path / "agent", {"abstracts": [*ABSTRACTS, abstract("shop/me.md")]})
    said = site.run("describe", agent.flag).stdout
    assert "Recorded 4 abstracts." in said and "Dropped 1" in said and "1 memory has none" in said
    assert len(sent(agent.prompts[0])) == 5 and "zq" not in agent.prompts[0]
    write(site.memory, {"golem.md": "Golem is gone.", "freeze.md": note("Frozen.", private="true")})
    site.run("describe", agent.answers({"abstracts": []}).flag)
    assert sent(agent.prompts[0]) == ["shop/golem.md", "shop/plain.md"]
    assert "\n> Payments\n" in agent.prompts[0] and "\n> Safety\n" in agent.prompts[0]
    assert "robot" not in site.stored() and "paused" not in site.stored()


def test_abstracts_are_in_the_sites_language_masked_and_bounded(tmp_path):
    site = Reviewed(tmp_path, FILES)
    long = abstract("shop/plain.md", f"Use {TOKEN}. " * 99, ["Why? " * 99] * 99, "T" * 99, "soon")
    site.answer("describe", abstracts=[long])
    (record,) = (json.loads(path.read_text()) for path in site.reviews.rglob("*.json"))
    assert record["summary"].startswith("Use ‹masked›.") and len(record["summary"]) == 400
    assert (len(record["questions"]), len(record["topic"]), record["expires"]) == (12, 50, None)
    configure(tmp_path, {"theme": {"name": "material", "language": "de"}}, **site.options)
    prompt = site.run("describe").stdout
    assert 'code is "de"' in prompt and "shop/plain.md" in sent(prompt)


def test_a_large_project_keeps_to_twelve_topics(tmp_path):
    site = Reviewed(tmp_path / "site", {f"m{n}.md": f"Fact {n}." for n in range(70)})
    first = [abstract(f"shop/m{n}.md", topic=f"Topic {n % 14}") for n in range(70)]
    agent = Agent(tmp_path / "agent", {"abstracts": first})
    site.run("describe", agent.flag)
    assert [len(sent(prompt)) for prompt in agent.prompts] == [40, 30]
    assert "Add no other" in agent.prompts[1]
    headings = build(site.folder, **site.options).page(SHOP).select(".am-topic")
    assert len(headings) == 12 and headings[-1].text == "Other"


def test_a_projects_page_is_a_handbook(described):
    page = described[1].page(SHOP)
    assert page.select_one("#am-rules ~ ul p").text == "Never leave the <b>robot</b> unattended."
    parts = [heading.text for heading in page.select("article h2")][:5]
    assert parts == ["Start here", "Payments", "Reference", "Finished and superseded", "Index"]
    lines = [line.text for line in page.select(".am-topic + ul p")]
    assert lines == ["Sums are whole cents.", "Backups run at night."]
    folded = page.select_one("details.am-over:not([open])")
    assert [flag.text for flag in folded.select(".am-flag")][:2] == ["expired", "superseded"]
    assert "model-written" in page.select_one(".am-facts").text
    sidebar = described[1].memory("ledger.md").select_one(".md-nav--primary").text
    assert "Safety" in sidebar and "Payments" in sidebar
    assert described[1].page("memory/").select_one(".am-card__about").text == "Safety · Payments"


def test_without_abstracts_the_index_gives_the_topics_and_a_local_page_says_how(tmp_path):
    site = Reviewed(tmp_path, FILES)
    page = build(tmp_path, **site.options).page(SHOP)
    assert [heading.text for heading in page.select(".am-topic")] == ["Ops", "Money", "Reference"]
    assert page.select_one("#am-rules ~ ul p").text == "Golem: always --supervised."
    assert "agent-memory describe" not in page.text
    with serving(tmp_path, "--no-livereload") as server:
        assert server.get(SHOP).count("agent-memory describe") == 1
        assert "agent-memory describe" not in server.get(f"{SHOP}ledger/")


def test_the_same_lesson_from_several_people_is_one_row(tmp_path):
    lesson = "Run the database migrations before the smoke tests, and wait %d seconds for them."
    for name, seconds in (("Ann", 10), ("Bo", 10), ("Cy", 99)):
        write_memory(tmp_path / name, {"order.md": note(lesson % seconds, type="feedback")})
    sources = [{"path": f"{name}/projects", "author": name} for name in ("Ann", "Bo", "Cy")]
    rows = build(tmp_path, sources=sources).page(SHOP).select(".am-handbook .am-row__facts span")
    assert [row.text for row in rows] == ["Ann, Bo", "Cy"]


def test_the_summary_is_everywhere_and_the_questions_are_only_searched(described, page):
    site, built = described
    entry = built.entry("ledger.md")
    assert (entry["summary"], entry["topic"]) == ("Sums are whole cents.", "Payments")
    assert (
        built.entry("old.md")["topic"] == "Payments" and built.entry("plain.md")["summary"] is None
    )
    assert "Sums are whole cents. (model-written)" in (built.mount / "llms.txt").read_text()
    assert all("/search/" in str(path) for path in built.holding("zqmoney"))
    (hit,) = json.loads(site.run("search", "zqmoney", "--format=json").stdout)["hits"]
    assert hit["summary"] == entry["summary"] and "zqmoney" not in json.dumps(hit)
    assert "golem" not in site.run("search", "robot cents", "--topic=payments").stdout
    assert "held until 2026-03-04" in site.run("check", "--fail-on=never").stdout
    with hosted(built.path) as url:
        page.goto(f"{url}memory/search/?q=robot+cents")
        expect(page.locator(".am-result__summary")).to_have_count(2)
        page.get_by_label("Topic").select_option("Safety")
        expect(page.locator(".am-result__summary")).to_contain_text(["<b>robot</b> unattended"])
        page.goto(url + SHOP)
        page.locator(".am-handbook a", has_text="Ledger").hover()
        expect(page.locator(".am-preview")).to_contain_text("whole cents. Model-written summary")


def test_a_long_instruction_file_is_found_by_its_sections(tmp_path):
    filler = "".join(
        f"## Part {n}\n\n" + f"Module {n} talks to the queue. " * 30 + "\n\n" for n in range(9)
    )
    files = {
        f".claude/memory/m{n}.md": f"I had to run job {n} before the tests passed."
        for n in range(12)
    }
    files["CLAUDE.md"] = f"# Shop\n\n{filler}## Testing\n\nRun `make check` for all the tests.\n"
    write(tmp_path / "shop", files)

    def hits(query):
        found = command("search", query, "--source=shop", "--format=json", cwd=tmp_path).stdout
        return [(hit["title"], hit["url"].rpartition("/")[2]) for hit in json.loads(found)["hits"]]

    assert hits("how do I run the tests")[0] == ("CLAUDE.md › Testing", "#testing")
    assert hits("CLAUDE.md")[0] == ("CLAUDE.md", "")


def test_what_an_abstract_took_from_text_that_is_now_private_goes(tmp_path):
    site = Reviewed(tmp_path, {"deal.md": "We buy Zqglobex.", "a.md": "One.", "b.md": "Two."})
    written = [
        abstract("shop/deal.md", topic="Zqglobex"),
        abstract("shop/a.md", "It is for Zqglobex."),
        abstract("shop/b.md", questions=["What of Zqglobex?"]),
    ]
    site.answer("describe", abstracts=written)
    write(site.memory, {"deal.md": "We buy <private>Zqglobex</private>."})
    prompt = site.run("describe").stdout
    assert "shop/a.md" in prompt and "shop/b.md" not in prompt and "Zq" not in prompt
    site.answer("describe", abstracts=[])
    assert "zq" not in site.stored()
