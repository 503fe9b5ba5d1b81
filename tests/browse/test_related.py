import random

import pytest
from playwright.sync_api import expect

from mkdocs_agent_memory.search.neighbours import nearest
from mkdocs_agent_memory.search.similar import Near
from mkdocs_agent_memory.search.words import terms
from mkdocs_agent_memory.site.panels.related import related


def pairs(*texts, linked=()):
    links = {key: [b for a, b in linked if a == key] for key in range(len(texts))}
    rows = nearest([terms(text) for text in texts], 12)
    return [
        (key, other)
        for key, row in enumerate(rows)
        for other in related(key, [Near(*one) for one in row], links)
    ]


def test_leads_to_another_project(page, any_site):
    page.goto(any_site.url("webhooks.md"))
    expect(page.locator(".am-related a")).to_have_text(["Events"])
    expect(page.locator(".am-related")).to_contain_text("billing")
    page.locator(".am-related a").click()
    expect(page).to_have_url(any_site.url("events.md"))


def test_shows_nothing_rather_than_noise(site):
    assert not site.memory("rollback.md").select(".am-related")
    assert pairs("this should be about the cache", "this should be about the queue") == []
    assert pairs("postgres index bloat", "postgres backup window") == []


@pytest.mark.parametrize("linked", [(0, 1), (1, 0)])
def test_leaves_out_what_a_link_joins(linked):
    found = pairs(*["retry failed webhook deliveries"] * 3, linked=[linked])
    assert found == [(0, 2), (1, 2), (2, 0), (2, 1)]


@pytest.mark.parametrize(
    "texts",
    [
        ("Retrying failed migrations", "A migration fails: retry", "Pick brand colours"),
        ("数据库迁移之前必须先备份", "备份完成后再执行数据库迁移", "按钮的颜色使用品牌蓝色"),
        ("本番環境のデータベースを移行する", "データベースの移行は本番で", "ボタンの色は青にする"),
        ("데이터베이스를 배포하기 전에 백업", "배포 후 데이터베이스의 백업을", "버튼 색상은 파랑"),
        ("Миграция базы данных ночью", "миграция базы данных — утром", "Цвет кнопки синий"),
    ],
)
def test_finds_the_same_subject_in_any_script(texts):
    assert pairs(*texts) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("texts", [(), ("",), ("", "the"), ("alone with words",)])
def test_copes_with_next_to_nothing(texts):
    assert pairs(*texts) == []


@pytest.mark.parametrize(("vocabulary", "least"), [(20_000, 1980), (5000, 1400)])
def test_finds_twins_among_thousands_and_nothing_else(vocabulary, least):
    """Twins share a third of their words. Where none of those is rare, some twins are missed."""
    rng = random.Random(1)
    known = [f"w{number}x" for number in range(vocabulary)]
    subjects = [rng.sample(known, 15) for _ in range(1000)]
    found = pairs(*(" ".join(s + rng.sample(known, 30)) for s in subjects for _ in range(2)))
    best = dict(reversed(found))
    assert len(best) >= least
    assert all(other == number ^ 1 for number, other in best.items())


def test_copies_of_one_text_get_a_bounded_list():
    assert len(pairs(*["retry failed webhook deliveries"] * 5000)) == 5000 * 4
