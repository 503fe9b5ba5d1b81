"""What `collect` remembers on this machine, outside the team's folder."""

import hashlib
import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from mkdocs_agent_memory.model.errors import UserError

_VERSION = 1
_WAIT_SECONDS = 300


@dataclass(slots=True)
class State:
    machine: str = field(default_factory=lambda: secrets.token_hex(16))
    choices: dict[str, list[str]] = field(default_factory=dict)
    """For a manifest's `choice`, the identities of the chosen projects. Absent for all."""

    def token(self, *names: object) -> str:
        """The same on every run here, and of no use in guessing the names elsewhere."""
        text = json.dumps([self.machine, *map(str, names)])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def to_json(self) -> str:
        data = {"version": _VERSION, "machine": self.machine, "choices": self.choices}
        return json.dumps(data, indent=2) + "\n"


def state_file() -> Path:
    return platformdirs.user_state_path("mkdocs-agent-memory", appauthor=False) / "collect.json"


def read_state() -> State:
    """A damaged file is an error, since starting afresh would forget which projects stay home."""
    file = state_file()
    try:
        data = json.loads(file.read_bytes())
    except FileNotFoundError:
        return State()
    except ValueError:
        data = None
    match data:
        case {"version": int(version)} if version > _VERSION:
            raise UserError(f"{file} is from a newer version. Upgrade mkdocs-agent-memory.")
        case {"version": 1, "machine": str(machine), "choices": dict(choices)} if all(
            isinstance(names, list) and all(isinstance(name, str) for name in names)
            for names in choices.values()
        ):
            return State(machine, choices)
    raise UserError(
        f"{file} is damaged. Delete it and this machine's folder in the team folder, "
        "then choose the projects again."
    )


@contextmanager
def locked() -> Iterator[None]:
    """One run at a time. The system releases the lock of a run that is killed."""
    import filelock  # no other command needs it

    file = state_file().with_suffix(".lock")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(file, timeout=_WAIT_SECONDS):
            yield
    except filelock.Timeout:
        raise UserError("Another `agent-memory collect` is still running. Try later.") from None
