"""The vendored D3 modules as one script."""

from pathlib import Path

_VENDOR = Path(__file__).parents[1] / "assets" / "vendor"
_MODULES = (  # each after those that it needs
    *("dispatch", "timer", "quadtree", "force"),
    *("selection", "drag", "color", "interpolate", "ease", "transition", "zoom"),
)


def bundle() -> str:
    """The modules get a global object of their own, so a host site's D3 is left as it is."""
    files = (next(_VENDOR.glob(f"d3-{name}-*/d3-{name}.min.js")) for name in _MODULES)
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    d3 = f"((globalThis, exports, define) => {{\n{code}return globalThis.d3;\n}})({{}})"
    return f"// The licences are under vendor/.\ndocument.currentScript.value = {d3};\n"
