import json

import pytest
from real_client.mock_api import ANSWER_TOOL
from support.site import note, write

pytestmark = pytest.mark.real_client

CANARIES = {"canary-of-the-user", "canary-of-a-parent", "canary-of-a-hook", "canary-of-a-file"}
FINDING = {
    "rule": "conflict",
    "file": "shop/friday.md",
    "quote": "Deploy the shop every Friday afternoon.",
    "other_file": "shop/freeze.md",
    "other_quote": "Never deploy the shop on a Friday.",
    "why": "One asks for the release day that the other forbids.",
    "edit": "Keep the rule that still holds.",
}


@pytest.fixture
def ann(person):
    """Has two memories in conflict, and canaries wherever the client looks by itself.

    None is in the repository, whose instructions a review quotes on purpose.
    """
    ann = person("ann")
    ann.memory = f"{FINDING['quote']} See @{ann.home}/attached.txt for the steps."
    memories = {
        "friday.md": note(ann.memory, type="feedback"),
        "freeze.md": note(FINDING["other_quote"], type="feedback"),
    }
    ann.shop = ann.checkout("shop", memories)
    hook = [{"hooks": [{"type": "command", "command": "echo canary-of-a-hook | tee ~/hook-ran"}]}]
    settings = {"hooks": {"SessionStart": hook, "UserPromptSubmit": hook}}
    files = {
        ".claude/CLAUDE.md": "canary-of-the-user",
        ".claude/settings.json": json.dumps(settings),
        "CLAUDE.md": "canary-of-a-parent",
        "attached.txt": "canary-of-a-file",
    }
    write(ann.home, files)
    return ann


def review(ann, status=0):
    return ann.run("agent-memory", "review", "--agent", "claude", cwd=ann.shop, status=status)


def canaries_in(text):
    return {canary for canary in CANARIES if canary in text}


def test_a_plain_session_gets_bash_and_every_canary(ann, api):
    ann.run("claude", "-p", cwd=ann.shop, stdin=ann.memory)
    assert "Bash" in api.tools
    assert canaries_in(api.text) == CANARIES
    assert (ann.home / "hook-ran").exists()


def test_a_review_gets_no_tool_and_no_canary(ann, api):
    api.answer = {"findings": []}
    review(ann)
    assert FINDING["quote"] in api.text
    assert {tuple(request.tools) for request in api.requests} == {(ANSWER_TOOL,)}
    assert canaries_in(api.text) == set()
    assert not (ann.home / "hook-ran").exists()


def test_the_answer_shows_in_check(ann, api):
    check = ("agent-memory", "check", "--format", "json", "--fail-on", "never")
    assert FINDING["why"] not in ann.run(*check, cwd=ann.shop).stdout
    api.answer = {"findings": [FINDING]}
    review(ann)
    findings = json.loads(ann.run(*check, cwd=ann.shop).stdout)["findings"]
    assert [f["rule"] for f in findings if FINDING["why"] in json.dumps(f)] == ["conflict"]


def test_a_refused_key_is_a_plain_error(ann, api):
    api.accepts_key = False
    done = review(ann, status=2)
    assert FINDING["quote"] in api.text
    assert "Invalid API key" in done.stderr
