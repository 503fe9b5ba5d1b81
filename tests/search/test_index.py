"""The index and its Python reader, over plain records."""

import gzip
import json

import pytest

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.search import index as writer
from mkdocs_agent_memory.search.index import index_files
from mkdocs_agent_memory.search.layout import Facets, Record, Shown
from mkdocs_agent_memory.search.ranking import search
from mkdocs_agent_memory.search.reader import Index
from mkdocs_agent_memory.search.words import words


def record(title, text="", project="shop", status=None, file="x.md"):
    shown = Shown(f"{project}/{title}/", file, title, "", "", text, status, None, "")
    return Record(shown, Facets(project, "user", None, "a", False), words(text), project)


def ask(records, query, project=None):
    index = Index(index_files(records, published=True).__getitem__)
    return search(index, query, {project} if project else set(index.projects), None, 1000)


def titles(records, query, project=None):
    return [hit.page.title for hit in ask(records, query, project).hits]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("đào tạo", "dao tao"),
        ("dao tao", "ĐÀO TẠO"),
        ("뉴스레터 발송", "뉴스레터를"),
        ("앱은 느리다", "앱을"),
        ("mig\u200bra\u00adti\u2060on", "migration"),
        ("migration", "mig\u200dration\ufe0f"),
        ("Straße", "strasse"),
        ("ｄｏｃｋｅｒ", "docker"),
        ("ﾊﾞｯｸｱｯﾌﾟ", "バックアップ"),
        ("שָׁלוֹם", "שלום"),
        ("الْمَكْتَبَة", "المكتبه"),
        ("ΟΔΟΣ", "οδός"),
        ("ёлка", "елка"),
        ("миграции", "миграция"),
        ("สำรองข้อมูลก่อน", "ข้อมูล"),
        ("हिन्दी पाठ", "हिन्दी"),
        ("retry", "retries"),
        ("retried", "retry"),
        ("it hangs", "hanging"),
        ("run", "running"),
        ("e-mail", "email"),
        ("HTTPServer", "http_server"),
        ("GitHub", "github"),
        ("github", "GitHub"),
        ("how to", "how to"),
    ],
)
def test_finds_without_a_correction(text, query):
    answer = ask([record("One", text), record("Two", "kelp")], query)
    assert ([hit.page.title for hit in answer.hits], answer.corrected) == (["One"], {})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("dokcer", "docker"),
        ("odcker", "docker"),
        ("docer", "docker"),
        ("migartion", "migration"),
        ("mugratoin", "migration"),
        ("dockerfile", "docker"),
        ("резревная", "резервная"),
    ],
)
def test_corrects_a_word_and_says_so(typed, meant):
    answer = ask([record("One", "docker migration резервная"), record("Two", "kelp")], typed)
    assert ([hit.page.title for hit in answer.hits], answer.corrected) == (["One"], {typed: meant})


def test_more_and_rarer_words_rank_higher_and_the_tail_is_cut():
    common = [record(f"Note {n}", "commit often") for n in range(30)]
    records = [*common, record("Both", "commit signing"), record("Rare", "signing often")]
    assert titles(records, "why does a commit freeze when signing") == ["Both", "Rare"]
    assert len(titles(records, "commit")) == 31


def test_a_filter_that_leaves_no_strong_hit_gets_its_best_weak_ones():
    common = [record(f"Note {n}", "commit often", "api") for n in range(30)]
    assert len(titles([*common, record("Both", "commit signing")], "commit signing", "api")) == 30


def test_a_file_name_comes_before_the_pages_that_cite_it():
    citing = record("Deploy notes", "See deploy_notes.md and deploy_notes.md", file="deploys.md")
    named = record("Shipping", "Filler. " * 99, file="team/deploy_notes.md")
    for query in ("deploy_notes.md", "deploy-notes", "team/deploy_notes.md"):
        assert titles([citing, named], query)[0] == "Shipping"


def test_a_word_with_capitals_inside_finds_what_its_lower_case_does():
    records = [record("GitHub", "GitHub"), record("Long", "Filler. " * 999 + "github actions")]
    assert titles(records, "GitHub") == titles(records, "github") == ["GitHub", "Long"]
    assert titles(records, '"GitHub Actions"') == ["Long"]


def test_a_phrase_is_required_and_other_words_are_not():
    records = [
        record("One", "Roll back\nfirst"),
        record("Two", "first roll back, scroll back first"),
    ]
    assert titles(records, '"roll back first" zzzz') == ["One"]
    assert titles(records, '"rolls back"') == titles(records, '"roll bakc"') == []


def test_what_no_longer_holds_ranks_lower():
    records = [
        record("Tabs", "Use them", status="outdated"),
        record("No tabs", "Tabs are what we use no more"),
    ]
    assert titles(records, "use tabs") == ["No tabs", "Tabs"]


def test_an_excerpt_is_the_stretch_with_the_most_words():
    text = "A heron.\n" + "Filler here\n" * 50 + "The heron met a walrus.\n" + "More filler. " * 50
    (hit,) = ask([record("One", text)], "walrus heron").hits
    assert "Filler here · The heron met a walrus. More" in hit.excerpt
    assert hit.excerpt[0] == hit.excerpt[-1] == "…" and len(hit.excerpt) < 220


def test_many_small_files_answer_as_few_large_ones(monkeypatch):
    records = [record(f"Note {n}", f"test{n}x tested otter{n % 7}") for n in range(200)]
    records.append(record("Other", "testing tests"))
    queries = ("tests", "tested", "otter3 test17x", "Note 150", "otetr")
    expected = [ask(records, query).hits[:1] for query in queries]
    monkeypatch.setattr(writer, "_WORD_FILE_ROWS", 150)
    monkeypatch.setattr(writer, "_PAGE_FILE_CHARACTERS", 2000)
    assert len(index_files(records, published=True)) > 60
    assert [ask(records, query).hits[:1] for query in queries] == expected
    assert len(titles(records, "tests")) == len(titles(records, "tested")) == 201


def test_completions_come_in_the_order_of_their_words():
    index = Index(index_files([record("One", "zqc zqa zqb")], published=True).__getitem__)
    assert [term.forms for term in index.completions("zq")] == [["zqa"], ["zqb"], ["zqc"]]


def test_the_same_records_in_any_order_give_the_same_bytes():
    records = [record(f"m{n}", f"word{n} café shared{n % 7}") for n in range(100)]
    assert index_files(records, published=True) == index_files(records[::-1], published=True)


def test_an_index_has_no_trace_of_those_made_before_it():
    records = [record("Two", "zqtested zqtests and zqretries")]
    before = index_files(records, published=True)
    index_files([record("One", "zqtesting zqretry zqsecret")], published=False)
    assert index_files(records, published=True) == before


def test_a_search_for_leaks_can_read_every_word():
    files = index_files([record("One", "A ZebraMark")], published=True)
    unpacked = [gzip.decompress(data) for name, data in files.items() if name != "index.json"]
    assert sum(b"zebramark" in data.lower() for data in unpacked) == 3


@pytest.mark.parametrize("text", ["", "a\0b \ud800", "<!--", "x" * 100_000, "__proto__ ="])
def test_odd_text_loses_no_page(text):
    assert titles([record("Walrus", text), record("?", text, file="?.md")], "walrus") == ["Walrus"]
    assert titles([record("?", text, file="?.md")], "walrus") == titles([], text) == []


def test_a_damaged_or_newer_index_is_named():
    files = index_files([record("One", "walrus")], published=True)
    cut = {name: data if name == "index.json" else data[:20] for name, data in files.items()}
    with pytest.raises(UserError, match="is damaged"):
        Index(cut.__getitem__).term("walrus")
    with pytest.raises(UserError, match=r"newer format.*Upgrade"):
        Index(lambda _: json.dumps({"version": 99}).encode())
