"""Join the ES modules of `assets/` into classic scripts, since no module loads from `file://`.

A module may use these forms, the first two at the start of a line:

    import { a, b } from "./other.js";
    export const a, export function b, export async function c, export class D
    import("./other.js"), which loads that module and what it needs on first use
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "\./([\w-]+\.js)";', re.M)
_LAZY_IMPORT = re.compile(r'\bimport\("\./([\w-]+\.js)"\)')
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.M)

_SITE = """(() => {{
"use strict";
// Instant navigation may run this script again.
if (document.documentElement.classList.contains("am-scripts")) return;
document.documentElement.classList.add("am-scripts");
const modules = {{}};
{code}}})();
"""
_LAZY = """"use strict";
document.currentScript.value = (modules) => {{
{code}return modules["{name}"];
}};
"""


def bundle(sources: Mapping[str, str], entries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each script to publish. `site.js` runs `entries` on every page.

    A module that no page imports is a worker's, and is published as it is, with its imports.
    """
    eager = _with_imports(sources, ["loader.js", *entries])
    yield "site.js", _SITE.format(code=_joined(sources, eager))
    used = set(eager)
    for name in sorted({name for text in sources.values() for name in _LAZY_IMPORT.findall(text)}):
        names = [one for one in _with_imports(sources, [name]) if one not in eager]
        used.update(names)
        yield f"lazy/{name}", _LAZY.format(code=_joined(sources, names), name=name)
    for name in _with_imports(sources, sorted(sources.keys() - used)):
        yield name, sources[name]


def data_script(data: object) -> str:
    """Wrap data in a script for `load` in `loader.js`. A page at `file://` cannot fetch JSON."""
    return f"document.currentScript.value = {json.dumps(data, separators=(',', ':'))};\n"


def library(name: str, *patterns: str) -> str:
    """Join vendored files into a script whose value is their global `name`.

    They get a global object of their own, so that a host site's copy is left as it is.
    """
    vendor = Path(__file__).parent / "assets" / "vendor"
    code = "".join(next(vendor.glob(pattern)).read_text("utf-8") for pattern in patterns)
    value = f"((globalThis, exports, define) => {{\n{code}\nreturn globalThis.{name};\n}})({{}})"
    return f"// The licences are under vendor/.\ndocument.currentScript.value = {value};\n"


def _with_imports(sources: Mapping[str, str], names: Iterable[str]) -> list[str]:
    """List these modules and all that they import, each after its imports."""
    imports: dict[str, list[str]] = {}
    queue = list(names)
    for name in queue:
        if name not in imports:
            imports[name] = [other for _, other in _IMPORT.findall(sources[name])]
            queue += imports[name]
    return list(TopologicalSorter(imports).static_order())


def _joined(sources: Mapping[str, str], names: Iterable[str]) -> str:
    return "".join(_wrapped(name, sources[name]) for name in names)


def _wrapped(name: str, source: str) -> str:
    code = _IMPORT.sub(r'const \1 = modules["\2"];', _EXPORT.sub("", source))
    code = _LAZY_IMPORT.sub(r'modules["loader.js"].loadModule("\1", modules)', code)
    if other := re.search(r"^(?:import|export)\b.*", code, re.M):
        raise ValueError(f"{name} has a form of import or export that is not supported: {other[0]}")
    exports = ", ".join(_EXPORT.findall(source))
    return f'modules["{name}"] ??= (() => {{\n{code}return {{ {exports} }};\n}})();\n'
