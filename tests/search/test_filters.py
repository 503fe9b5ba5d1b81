from urllib.parse import parse_qsl, urlsplit

ODD_AUTHOR = "Ops: <b>night</b>, day"


def parameters(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def test_counts_say_what_each_choice_would_give(page, search, url):
    page.goto(f"{url}memory/search/?q=otter")
    assert search.options("project") == ["api (14)", "shop (1)"]
    assert search.choose("project", "shop") == ["Prefer Vec<Row>"]
    assert search.options("project") == ["api (14)", "shop (1)"]
    assert search.options("type") == ["Feedback (1)"]
    assert search.select("agent").is_hidden()


def test_the_url_holds_the_whole_search(page, search, url):
    page.goto(f"{url}memory/search/")
    search.find("otter & kelp")
    search.choose("author", ODD_AUTHOR)
    titles = search.choose("sort", "oldest")
    assert titles[:2] == ["Kelp 1", "Kelp 2"]
    assert parameters(page) == {"q": "otter & kelp", "author": ODD_AUTHOR, "sort": "oldest"}
    page.reload()
    assert search.titles() == titles
    assert search.box.input_value() == "otter & kelp"
    assert search.options("author") == [f"{ODD_AUTHOR} (14)"]


def test_without_a_query_it_lists_by_filter_newest_first(page, search, url):
    page.goto(f"{url}memory/search/?project=api&type=feedback")
    assert search.titles() == [f"Kelp {n}" for n in range(14, 4, -1)]
    assert search.status.inner_text() == "14 results"
    page.get_by_role("button", name="Show more").click()
    assert search.titles() == [f"Kelp {n}" for n in range(14, 0, -1)]
    assert page.get_by_role("button", name="Show more").is_hidden()


def test_age_follows_the_readers_clock(page, search, url):
    page.clock.set_fixed_time("2025-06-15T00:00:00Z")
    page.goto(f"{url}memory/search/?type=project&age=week")
    assert search.titles() == ["Connection limits"]
    assert search.options("age") == [
        "Past 24 hours (1)",
        "Past week (1)",
        "Past month (1)",
        "Past year (4)",
        "Over a year ago (1)",
    ]
    page.clock.set_fixed_time("2025-06-25T00:00:00Z")
    page.reload()
    assert search.titles() == []


def test_a_filter_from_an_old_link_can_be_cleared(page, search, url):
    page.goto(f"{url}memory/search/?q=heron&project=gone&age=constructor&sort=<b>")
    assert search.titles() == []
    assert search.status.inner_text() == "No results with these filters, 1 without."
    page.get_by_role("button", name="Clear filters").click()
    assert search.titles() == ["Long read"]
