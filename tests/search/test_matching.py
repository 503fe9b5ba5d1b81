import pytest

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
    # Pagefind alone would drop the second word, or settle for "a", "an" or "库".
    "idle zzzz": [],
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
    assert search.hits.locator("mark").all_inner_texts() == ["heron.", "heron."]
    excerpt = search.hits.locator(".am-result__excerpt").inner_text()
    assert excerpt.startswith("… Filler.")
    assert len(excerpt) < 220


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
