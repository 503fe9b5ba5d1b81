"""`index.json`: the parts of the index, and what the browser filters and sorts by.

Pagefind's own filters would need one more search for the counts of each facet in use.
"""

import json
from collections.abc import Sequence
from itertools import pairwise

from mkdocs_agent_memory.search.record import Record


def newest_first(records: Sequence[Record]) -> list[Record]:
    """The order of the rows. Those without a date come last."""
    return sorted(
        records, key=lambda r: (not r.modified, -r.modified.timestamp() if r.modified else 0, r.url)
    )


def manifest(rows: Sequence[Record], parts: Sequence[object]) -> str:
    groups: dict[tuple[object, ...], int] = {}
    row_groups = [
        groups.setdefault((r.project_id, r.type, r.author, r.agent, r.withheld), len(groups))
        for r in rows
    ]
    minutes = [int(r.modified.timestamp() // 60) for r in rows if r.modified]
    content = {
        "version": 1,
        "parts": parts,
        "projects": list({r.project_id: r.project for r in rows}.items()),
        "groups": list(groups),
        "rows": row_groups,
        # Each row's date as the step from the one before, which takes a third of the bytes.
        "minutes": [after - before for before, after in pairwise([0, *minutes])],
    }
    return json.dumps(content, separators=(",", ":"))
