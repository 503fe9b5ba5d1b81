"""This machine's random id, and what `collect` remembers outside the team's folder."""

import hashlib
import json
import secrets
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.messages import UserError

T = TypeVar("T")

STATE_VERSION = 1
"""Of the JSON files in the state folder."""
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
        return json.dumps({"version": STATE_VERSION, **asdict(self)}, indent=2) + "\n"


def state_file() -> Path:
    return storage.state_folder() / "collect.json"


def read_state() -> MachineState | None:
    """Read the state, or return None if this machine has none yet.

    A damaged file is an error, since starting afresh would forget which projects stay home.
    """
    fix = "Delete it and this machine's folder in the team folder, then choose the projects again."
    return read_stored(state_file(), MachineState, {"machine", "choices"}, fix)


def read_stored(file: Path, kind: type[T], required: set[str], fix: str) -> T | None:
    """Read a JSON file of the state folder as a dataclass, or return None if it does not exist."""
    try:
        data = json.loads(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError:
        data = None
    match data:
        case {"version": int(version)} if version > STATE_VERSION:
            raise UserError(f"{file} is from a newer version. Upgrade mkdocs-agent-memory.")
        case {"version": 1} if required <= data.keys():
            with suppress(msgspec.ValidationError):
                return msgspec.convert(data, kind)
    raise UserError(f"{file} is damaged. {fix}")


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
