"""Run an agent on a prompt, with its tools off and in an empty folder, and read its JSON."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core.messages import UnreadableError, UserError
from mkdocs_agent_memory.sources.files import read_text

TIMEOUT_MINUTES = 30
_MAX_SAID = 400
_FENCED = re.compile(r"^```(?:json)?\s*\n(.*)\n```", re.DOTALL | re.MULTILINE)
_NO_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


class Agent(NamedTuple):
    name: str
    """As records give it. A user's own command may hold a key, so it is never written down."""
    words: Sequence[str]
    """The command. `{schema}` stands for the answer's schema, and `{files}` for our folder."""
    variables: Mapping[str, str] = {}


ANY_AGENT = "an agent"
PRESETS = {
    "claude": Agent(
        "claude",
        shlex.split(
            "claude -p --safe-mode --tools '' --strict-mcp-config --disable-slash-commands "
            "--no-session-persistence --output-format json --json-schema {schema}"
        ),
        {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"},
    ),
    "codex": Agent(
        "codex",
        shlex.split(
            "codex exec --sandbox read-only --ephemeral --skip-git-repo-check --ignore-user-config "
            "--disable shell_tool --output-schema {files}/schema.json "
            "--output-last-message {files}/answer.json -"
        ),
    ),
    "gemini": Agent(
        "gemini",
        shlex.split(
            "gemini -p 'Answer with the JSON alone.' --output-format json "
            "--policy {files}/policy.toml --skip-trust"
        ),
    ),
}


def from_command(line: str) -> Agent:
    """Split a user's command. It runs in an empty folder, so its files get absolute paths."""
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise UserError(f"--command cannot be split into words: {error}.") from None
    if not words:
        raise UserError("--command is empty.")
    for at, word in enumerate(words):
        if os.path.isfile(word) and (at or os.path.basename(word) != word):  # noqa: PTH119
            words[at] = os.path.abspath(word)
    return Agent(ANY_AGENT, words)


def ask(agent: Agent, prompt: str, schema: object) -> str:
    """Run the agent once, and return its answer."""
    name = Path(agent.words[0]).name
    if not (program := shutil.which(agent.words[0])):
        raise UserError(f"There is no program {name}. Install it, or put its folder on PATH.")
    with tempfile.TemporaryDirectory(prefix="agent-memory-") as folder:
        files = Path(folder)
        given = {"prompt": prompt, "schema.json": json.dumps(schema), "policy.toml": _NO_TOOLS}
        for file, text in given.items():
            (files / file).write_bytes(text.encode(errors="replace"))
        words = [word.replace("{files}", folder) for word in agent.words[1:]]
        words = [given["schema.json"] if word == "{schema}" else word for word in words]
        status = _run([os.path.abspath(program), *words], agent.variables, files)
        try:
            answer = files / "answer.json"
            output = read_text(answer if answer.exists() else files / "output", allow_empty=True)
            errors = read_text(files / "errors", allow_empty=True) if status else ""
        except UnreadableError as error:
            raise UserError(f"The output of {name} cannot be read: {error}.") from None
    if (failure := _failure(_json(output))) or status:
        said = " ".join((failure or errors or output).split()[-_MAX_SAID // 6 :])
        raise UserError(
            f"{name} failed{f' with exit status {status}' if status else ''}"
            f"{f', and said: {said}' if said else '.'} Check that it works and is logged in."
        )
    return output


def read_answer(text: str, key: str) -> list[object]:
    """Return the list under `key`. The JSON may be in a code fence, or in an agent's own report."""
    found = _json(text)
    if isinstance(found, dict) and key not in found:
        inner = found.get("structured_output") or found.get("response") or found.get("result")
        found = _json(inner) if isinstance(inner, str) else inner
    if not (isinstance(found, dict) and isinstance(found.get(key), list)):
        raise UserError(f'The answer is not the JSON that was asked for, {{"{key}": [...]}}.')
    return list(found[key])


def _run(command: list[str], variables: Mapping[str, str], files: Path) -> int:
    """Run a command on the files `prompt`, `output` and `errors`. Leave none of it running."""
    (files / "empty").mkdir()
    with (
        (files / "prompt").open("rb") as prompt,
        (files / "output").open("wb") as output,
        (files / "errors").open("wb") as errors,
    ):
        process = subprocess.Popen(
            command,
            cwd=files / "empty",
            env={**os.environ, **variables, "PWD": str(files / "empty")},
            stdin=prompt,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
    try:
        return process.wait(TIMEOUT_MINUTES * 60)
    except subprocess.TimeoutExpired:
        name = Path(command[0]).name
        raise UserError(f"{name} gave no answer in {TIMEOUT_MINUTES} minutes.") from None
    finally:
        with suppress(OSError, AttributeError):  # Windows has no groups
            os.killpg(process.pid, 9)
        process.kill()
        process.wait()


def _json(text: str) -> object:
    for candidate in (text, *_FENCED.findall(text)):
        with suppress(ValueError, RecursionError):
            return json.loads(candidate)
    return None


def _failure(report: object) -> str:
    """Return the error that Claude Code or Gemini CLI reports, even with exit status 0."""
    match report:
        case {"error": {"message": message}}:
            return str(message)
        case {"type": "result", "subtype": kind, **rest} if (
            rest.get("is_error") or kind != "success"
        ):
            return str(rest.get("result") or rest.get("errors") or kind)
    return ""
