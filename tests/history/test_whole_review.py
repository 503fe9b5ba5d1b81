"""A week's review under `serve`, from the digest to the fix."""

import json
import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect
from support.site import commit, configure, eventually, note, serving, write, write_memory

AFTER_REBUILD = {"timeout": 60_000}
NOTE = 'It is 300 now. "} ``` <b>@everyone'


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat(timespec="seconds")


def records(prompt):
    blocks = re.findall(r"```json\n([^`]*)\n```", prompt)
    return [json.loads(line) for block in blocks for line in block.split("\n")]


def test_see_the_week_flag_copy_the_prompt_fix_and_see_the_finding_go(tmp_path, page):
    index = "- [Cache](cache.md) — NEVER cache carts\n- [Old](old.md)\n"
    files = {"MEMORY.md": index, "cache.md": "Cached for 60 seconds.", "old.md": "Stays."}
    memory = write_memory(tmp_path, files)
    configure(tmp_path)
    commit(tmp_path, date=ago(20))
    index = index.replace("NEVER", "do")
    write(memory, {"MEMORY.md": index, "cache.md": "Cached for 600 seconds."})
    commit(tmp_path, date=ago(3))
    index += "- [Deploy](deploy.md) — Fridays too\n"
    deploy = note("Ship daily.\n\nThen follow [[rollbak]].", type="project")
    write(memory, {"MEMORY.md": index, "deploy.md": deploy})
    commit(tmp_path, date=ago(2))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    with serving(tmp_path) as server:
        page.goto(f"{server.url}memory/changes/?range=7d")
        heads = page.locator(".am-change__head")
        expect(heads).to_have_text(["Added Deploy", "Changed Cache", "Changed Index"])
        new, cache, listed = page.locator(".am-change").all()
        expect(listed.locator("del")).to_have_text("NEVER")
        expect(new.locator(".am-change__findings")).to_contain_text("rollbak")

        cache.get_by_role("button", name="Flag").click()
        cache.get_by_label("Outdated").check()
        cache.get_by_label("Note").press_sequentially(NOTE)
        cache.get_by_role("button", name="Save flag").click()
        page.reload()
        expect(cache.get_by_role("button", name="Flagged as outdated")).to_be_visible()
        page.get_by_role("button", name="Copy prompt for shop").click()
        page.get_by_text("Copied").wait_for()
        prompt = page.evaluate("navigator.clipboard.readText()")
        finding, flag = records(prompt)
        assert (finding["path"], finding["line"]) == (str(memory / "deploy.md"), 7)
        assert flag == {
            "file": "cache.md",
            "path": str(memory / "cache.md"),
            "index": str(memory / "MEMORY.md"),
            "index_line": 1,
            "note": NOTE,
        }
        assert "superseded_by" in prompt
        assert "@everyone" not in prompt

        new.get_by_role("link", name="line 7").click()
        expect(page.locator(":target")).to_contain_text("rollbak")
        page.get_by_role("button", name="Copy path").click()
        page.get_by_text("Copied").wait_for()
        assert page.evaluate("navigator.clipboard.readText()") == finding["path"]
        page.get_by_label("Editor").select_option("zed")
        editor = page.locator(".am-findings").get_by_role("link", name="Open in editor")
        expect(editor).to_have_attribute("href", f"zed://file{finding['path']}:7")

        page.get_by_role("link", name="Fix prompt").click()
        expect(page.locator(".am-health")).to_contain_text("rollbak")
        write(memory, {"deploy.md": "Ship daily.", "cache.md": "Cached for 300 seconds."})
        expect(page.get_by_text("No findings.")).to_be_visible(**AFTER_REBUILD)
        expect(page.get_by_text("Changed since")).to_be_visible(**AFTER_REBUILD)
        assert page.url.partition("#")[0].endswith("/projects/shop/health--all/")
        page.get_by_role("button", name="Remove").click()
        expect(page.get_by_text("Your flags")).to_be_hidden()

        assert "not recorded yet" in server.get("memory/changes/")
        commit(tmp_path, date=ago(0))
        eventually(lambda: "not recorded yet" not in server.get("memory/changes/"))
