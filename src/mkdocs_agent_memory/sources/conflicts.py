"""Recognise the copies that sync tools, file managers and merge tools leave beside a file."""

import re

_SURE = re.compile(
    r"""\.sync-conflict-[\w-]+                                   # Syncthing
      | [ ]?[(\[][^()\[\]/]{0,80}(?:conflicted[ ]copy|case[ ]conflict|SFConflict|in[ ]Konflikt
          |en[ ]conflicto|en[ ]conflit|em[ ]conflito|in[ ]conflitto
          |конфликтующая|冲突副本|競合コピー)
          [^()\[\]/]{0,80}[)\]]                                  # Dropbox, Nextcloud, Obsidian
      | [ ]?[(\[](?:\#[ ]\w+[ ])?conflict(?:ed)?(?:[ ](?:copy|\d)[^()\[\]/]{0,80})?[)\]]
                                                                 # Google Drive, pCloud, Proton
      | [-_ ]conflicted[-_ ]copy[\d_ -]*(?=\.\w{2,4}$)
      | _conflict-\d{8}-\d{6} | \.conflict\d+                    # ownCloud, Resilio, rclone
      | _[^_/]{1,64}_[a-z]{3}-\d\d-\d{6}-\d{4}_\w*Conflict       # Synology
      | (?-i:_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+)                  # git mergetool
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LIKELY = re.compile(
    r"""(?: [ ]?\(\d{1,2}\) | [ ](?:-[ ])?(?i:copy|kopie|copie|copia|副本)(?:[ ]\(?\d{1,2}\)?)?
          | (?<=[a-z\dY])[ ][2-9]                                # iCloud
          | -(?:DESKTOP|LAPTOP)-[A-Z\d]{5,8}(?:-\d)?             # OneDrive adds the machine's name
          | -[A-Z][\w’']*[ -]PC\b[\w -]{0,20}
          | -(?:[A-Z][\w’']*[ -])?(?:MacBook|iMac|Mac[ -]mini)\b[\w -]{0,20}
          | \.(?:orig|bak|conflict)
        )(?=(?:\.\w{2,4})?$)""",
    re.VERBOSE,
)
"""Endings that a person might also give to a file of its own."""
_POSSIBLE = re.compile(r"(?: ?\([^()/]*\)|-[A-Z][A-Z\d-]+)(?=\.\w{2,4}$)")
"""Any remark in brackets, or a machine's name: enough to withhold a copy, but not to ignore it."""


def is_conflict(path: str) -> bool:
    """Tell whether a path's name alone shows it to be a conflict copy, or to lie in one."""
    return _SURE.search(path) is not None


def original_of(path: str) -> str | None:
    """Return the path that this may be a copy of."""
    original = _likely_original(path) or _POSSIBLE.sub("", path)
    return original if original != path else None


def _likely_original(path: str) -> str | None:
    original = _LIKELY.sub("", _SURE.sub("", path))
    return original if original != path else None


def is_copy(name: str, siblings: set[str]) -> bool:
    """Tell whether an entry of a folder is a copy, given the names beside it.

    "Meeting 2.md" beside "Meeting.md" is a note of its own: an agent's file names have no capital
    first letter and no space, but for MEMORY.md.
    """
    original = _likely_original(name)
    if not original or is_conflict(name):
        return bool(original)
    is_agents = original == "MEMORY.md" or (" " not in original and not original[:1].isupper())
    is_numbered = re.search(r" \d(?:\.\w+)?$", name)
    return original in siblings and (is_agents or not is_numbered)
