"""The MkDocs config that renders a docs tree as it is meant."""

import json
from pathlib import Path

from mkdocs_agent_memory.site.markdown.files import TITLE
from mkdocs_agent_memory.site.outputs import Asset

CONFIG = ".mkdocs/mkdocs.yml"
"""In a folder of its own, since MkDocs refuses a config that lies among its pages."""

_TEXT = """\
# Written by `agent-memory export`, which replaces it. Copy it to make changes.
site_name: {title}
docs_dir: ..
site_dir: {site_dir}
theme:
  name: material
markdown_extensions:
  - footnotes
  - sane_lists
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.quotes:
      callouts: true
  - pymdownx.tasklist:
      custom_checkbox: true
"""


def mkdocs_config(out: Path) -> Asset:
    """The text of a mkdocs.yml that builds the site beside `out`."""
    site_dir = json.dumps(f"../../{out.resolve().name}-site", ensure_ascii=False)
    return Asset(CONFIG, lambda: _TEXT.format(title=TITLE, site_dir=site_dir))
