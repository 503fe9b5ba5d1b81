"""The files of an index. Their format is private, and `VERSION` changes with it.

`index.json` lists the others. Each of those is compressed JSON, named after its content, so that a
reader never mixes two builds. A row is a page's place in the order from newest to oldest.

| Key | Each of its files holds |
| --- | --- |
| `words` | Some terms: their forms, and the step to each row and its score in one number |
| `spelling` | The words of one length, the commonest first |
| `pages` | For a range of rows: what a hit shows |
| `markdown` | The project, file, URL and Markdown path of every row |
"""

FOLDER = "assets/agent-memory/search"
"""Below the mount."""

MANIFEST = "index.json"
VERSION = 2

SCORES = 1000
"""Scores are whole numbers below this."""
