"""`[[target#fragment|label]]` and `![[target]]`."""

import re

from markdown_it.common.utils import unescapeAll

from mkdocs_agent_memory.markup.destinations import Destination
from mkdocs_agent_memory.markup.inline.images import without_size
from mkdocs_agent_memory.markup.inline.state import InlineState
from mkdocs_agent_memory.markup.source import Reference
from mkdocs_agent_memory.model.document import LinkKind

WIKI_LINK = re.compile(
    r"""!?\[\[
    (?! [ ]*+-[a-z][ ] | [ ]++[!$"'] )                                      # a shell test
    (?! [ ][^\[\]|\n]*?[ ](?: [=!<>]=? | =~ | -[a-z]{2} | && | \|\| )[ ] )  # a comparison
    (?! :\^?\w++:\] )                                                       # [[:alpha:]]
    (?! [-\d. ]++,[-\d., ]*+\] | (?:"[^"\[\]]*+"|'[^'\[\]]*+')[,\]] )       # a nested list
    (?P<target> [^\[\]|\n]++ )
    (?: \| (?P<label> (?: [^\[\]]++ | \[[^\[\]]*+\] )*+ ) )?
    \]\]""",
    re.VERBOSE,
)
_ATTACHMENT = re.compile(r"\.(?!md\Z)[a-z]\w{1,3}\Z", re.IGNORECASE)


def wiki_link(state: InlineState) -> bool:
    match = WIKI_LINK.match(state.src, state.pos)
    if not match:
        return False
    written = match["target"].removesuffix("\\")  # of the `\|` that tables call for
    target, fragment = (part.strip() for part in Destination.written(written).split())
    if not target and not fragment:
        return False
    label = " ".join(unescapeAll(match["label"] or "").split())
    kind: LinkKind = "embed" if match[0][0] == "!" else "wiki"
    is_attached = kind == "embed" and _ATTACHMENT.search(target)
    label, width = without_size(label) if is_attached else (label, None)
    text = label or (f"{target}#{fragment}" if target and fragment else target or fragment)
    span = state.span(*match.span())
    state.push_link(Reference(kind, target, fragment, bool(label), *span, width), text)
    state.pos = match.end()
    return True
