import json
import random

import pytest
from support.browser import hosted
from support.site import SAMPLE, build, command

from mkdocs_agent_memory.search import ranking
from mkdocs_agent_memory.search.built_site import BuiltSite

POOL, CJK = ["Connection limits"], ["运维规则"]

EXPECTED = {
    "pool_max_idle": POOL,
    "max_idle": POOL,
    "idle": POOL,
    "evictAll": POOL,
    "evict": POOL,
    "src/auth/token.py": POOL,
    "auth/token.py": POOL,
    "deploiement": POOL,
    "DE\u0301PLOIEMENT": POOL,
    "ensuite": POOL,
    "retry": POOL,
    "connectio": POOL,
    "how to evict the pool": POOL,
    '"roll back first"': POOL,
    "tagpoo": POOL,
    "先备份": CJK,
    "库": CJK,
    "规则": CJK,
    "用API重启": CJK,
    "数据库，然后": CJK,
    "バックアップ": CJK,
    "대학교": CJK,
    "Vec<Row>": ["Prefer Vec<Row>", *POOL],
    "idle zzzz": POOL,
    "evi\u200bctAll": POOL,
    "deplioement": POOL,
    "서울대학교를": CJK,
    # The site has "a", "an" and "库".
    "anteater": [],
    "库存": [],
    "备先": [],
    "?!": [],
    # A backlink on another page repeats the first, and every page's navigation holds the second.
    "zebra": POOL,
    "Team": [],
}


@pytest.fixture(autouse=True)
def on_search_page(page, url):
    page.goto(f"{url}memory/search/")


def test_what_each_query_finds(search):
    assert {query: search.find(query) for query in EXPECTED} == EXPECTED


def test_title_outranks_description_outranks_body(search):
    assert search.find("walrus")[2:] == ["Tusks", "Seals"]


def test_the_very_title_comes_first(search):
    assert search.find("walrus rules") == ["Walrus rules", "Walrus rules walrus"]


def test_a_hit_shows_project_type_and_the_match(search):
    search.find("heron")
    facts = search.hits.locator(".am-result__facts > *").all_text_contents()
    assert facts == ["Project", "shop", "Platform", "2 Jan 2025"]
    assert search.hits.locator(".am-type[data-type=project]").text_content() == "Project"
    assert search.hits.locator("mark").all_inner_texts() == ["heron", "heron"]
    excerpt = search.hits.locator(".am-result__excerpt").inner_text()
    assert excerpt.startswith("… Filler.")
    assert len(excerpt) < 220


def test_it_says_what_it_corrected_and_marks_no_filler(search):
    search.find("what does an ottre do")
    assert search.status.inner_text() == "15 results. Corrected “ottre” to “otter”"
    assert set(search.hits.locator("mark").all_inner_texts()) == {"otter"}


@pytest.mark.parametrize("memories", [5, pytest.param(20, marks=pytest.mark.long)])
def test_page_and_command_rank_alike(page, search, tmp_path, memories):
    site = build(tmp_path, sources=[str(SAMPLE)])
    rng = random.Random(1)
    queries = ["why was a customer charged twice", '"small pull requests"', "DEPLOYS.md"]
    for entry in rng.sample(site.catalog["memories"], memories):
        word = max(entry["title"].split(), key=len)
        typo = word[0] + word[2] + word[1] + word[3:]
        queries += [entry["description"] or entry["file"], f"{typo} {word[:3]}", entry["name"]]
    index = BuiltSite(str(site.path)).index()
    with hosted(site.path) as url:

        def on_page(query):
            search.find(query)
            links = search.hits.evaluate_all("hits => hits.map(hit => hit.href.split('#')[0])")
            return [link.removeprefix(url) for link in links]

        page.goto(f"{url}memory/search/")
        for query in queries:
            answer = ranking.search(index, query, set(index.projects), None, 10)
            assert on_page(query) == [hit.page.url for hit in answer.hits], query
            assert search.status.inner_text().startswith(str(answer.total or "No")), query
        done = command("search", queries[0], "--site", url, "--format", "json", cwd=tmp_path)
        assert on_page(queries[0]) == [hit["url"] for hit in json.loads(done.stdout)["hits"]] != []


def test_page_and_command_split_words_alike(host):
    index = BuiltSite(str(host / "eng")).index()
    for query, titles in EXPECTED.items():
        answer = ranking.search(index, query, set(index.projects), None, 10)
        assert [hit.page.title for hit in answer.hits] == titles, query


def test_cjk_excerpts_read_as_written(search):
    for query in ("先备份", "バックアップ", "대학교", "库"):
        search.find(query)
        assert search.hits.locator("mark").all_text_contents() == [query]
        assert "部署前先备份数据库，然后用API重启。" in search.hits.text_content()
        assert "서울대학교에서 만나요" in search.hits.text_content()


def test_markup_stays_text(search):
    search.find("script")
    assert "Never <script>alert(1)</script> here" in search.hits.inner_text()
    search.find("<img src=x onerror=alert(1)>")
    assert "<img src=x onerror=alert(1)> and &amp;" in search.hits.inner_text()
    assert search.page.locator(".am-search :is(img, script, b, row)").count() == 0
