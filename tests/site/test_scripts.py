"""Modules become classic scripts, which a browser runs from file:// too."""

import pytest

from mkdocs_agent_memory.site import build
from mkdocs_agent_memory.site.scripts import bundle

MODULES = {
    "shared.js": "export const seen = [];\n",
    "late.js": 'import { seen } from "./shared.js";\nseen.push("late");\n',
    "one.js": 'import {\n  seen,\n} from "./shared.js";\nimport {} from "./late.js";\n'
    'export async function say() { return seen.join(" "); }\n',
    "two.js": 'import {} from "./late.js";\n',
    "entry.js": 'import { seen } from "./shared.js";\nseen.push("entry");\n'
    'Promise.all([import("./one.js"), import("./two.js")])\n'
    "  .then(async ([{ say }]) => document.body.append(await say()));\n",
    "worker.js": 'import { seen } from "./shared.js";\n',
}


def scripts(**more):
    ours = {name: (build._FOLDER / name).read_text("utf-8") for name in ("loader.js", "dom.js")}
    return dict(bundle(ours | MODULES | more, ["entry.js"]))


def test_each_module_runs_once_and_leaves_no_global(page, tmp_path):
    (tmp_path / "lazy").mkdir()
    for name, text in scripts().items():
        (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "empty.html").write_text("<body>")
    (tmp_path / "page.html").write_text('<script defer src="site.js"></script>' * 2 + "<body>")
    page.goto((tmp_path / "empty.html").as_uri())
    before = page.evaluate("Object.keys(window)")
    page.goto((tmp_path / "page.html").as_uri())
    page.wait_for_function("document.body.textContent")
    assert page.evaluate("document.body.textContent") == "entry late"
    assert page.evaluate("Object.keys(window)") == before


def test_a_workers_modules_are_published_as_they_are():
    made = scripts()
    assert set(made) == {"site.js", "lazy/one.js", "lazy/two.js", "worker.js", "shared.js"}
    assert made["worker.js"] == MODULES["worker.js"]


def test_another_form_of_export_is_refused_by_name():
    with pytest.raises(ValueError, match=r"two\.js .* export default 1"):
        scripts(**{"two.js": "export default 1;\n"})
