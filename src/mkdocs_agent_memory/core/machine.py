"""This machine's random id, and what `collect` remembers outside the team's folder."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.messages import UserError

_VERSION = 1
_WAIT_SECONDS = 300


@dataclass(slots=True)
class MachineState:
    machine: str = field(default_factory=lambda: secrets.token_hex(16))
    choices: dict[str, list[str]] = field(default_factory=dict)
    """For a manifest's `choice`, the identities of the projects that `--project` named."""
    rules: dict[str, str] = field(default_factory=dict)
    """For a manifest's `choice`, the mkdocs.yml that its last run used."""
    names: dict[str, list[str]] = field(default_factory=dict)
    """For a memory folder's token, every name that its project has had."""
    author: str = ""
    """The name that the last `collect` was given."""
    originals: dict[str, str] = field(default_factory=dict)
    """For a collected folder's origin, its path."""

    def token(self, *names: object) -> str:
        """Hash names with this machine's id, so that nobody elsewhere can guess them."""
        text = json.dumps([self.machine, *map(str, names)])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def to_json(self) -> str:
        return json.dumps({"version": _VERSION, **asdict(self)}, indent=2) + "\n"


def state_file() -> Path:
    return storage.state_folder() / "collect.json"


def read_state() -> MachineState | None:
    """Read the state, or return None if this machine has none yet.

    A damaged file is an error, since starting afresh would forget which projects stay home.
    """
    file = state_file()
    try:
        data = json.loads(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError:
        data = None
    match data:
        case {"version": int(version)} if version > _VERSION:
            raise UserError(f"{file} is from a newer version. Upgrade mkdocs-agent-memory.")
        case {"version": 1, "machine": str(machine), "choices": dict(choices)} if all(
            isinstance(names, list) and all(isinstance(name, str) for name in names)
            for names in choices.values()
        ):
            rules, originals = (
                {key: str(path) for key, path in _items(data.get(name))}
                for name in ("rules", "originals")
            )
            names = {
                k: list(map(str, v)) for k, v in _items(data.get("names")) if isinstance(v, list)
            }
            return MachineState(
                machine, choices, rules, names, str(data.get("author", "")), originals
            )
    raise UserError(
        f"{file} is damaged. Delete it and this machine's folder in the team folder, "
        "then choose the projects again."
    )


def _items(value: object) -> Iterable[tuple[str, object]]:
    return value.items() if isinstance(value, dict) else ()


def passage_salt() -> str:
    """Return the salt of this machine's keys of sensitive passages, or "" if it has no id."""
    state = read_state()
    return state.token("passage") if state else ""


def start_state() -> None:
    """Give this machine its id, if it has none and the state folder can be written."""
    with suppress(OSError), nullcontext() if read_state() else locked():
        if not read_state():
            file = state_file()
            storage.write_whole(file, MachineState().to_json().encode(), file.with_suffix(".new"))


def locked() -> AbstractContextManager[None]:
    """Hold the lock that lets one run at a time change the state."""
    busy = UserError("Another `agent-memory collect` is still running. Try later.")
    return storage.locked(state_file().with_suffix(".lock"), _WAIT_SECONDS, busy)
