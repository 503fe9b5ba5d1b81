import re

import pytest
from support.site import commit, note

pytestmark = pytest.mark.real_client

RULE = "Run the ledger migrations before the smoke tests"


def test_a_teammates_rule_and_our_tools_reach_the_model(person, api):
    ann, bob = person("ann"), person("bob")
    rule = note(f"{RULE}.", name="Migrations first", description=RULE, type="feedback")
    ann.checkout("shop", {"migrations.md": rule})
    team = ann.home / "team-memory"
    ann.run("agent-memory", "init", "team-memory", "--ci", "github")
    ann.run("agent-memory", "collect", team / "team", "--author", "Ann", "--all-projects")
    commit(team)

    shop = bob.checkout("shop", {})
    bob.run("claude", "-p", cwd=shop, stdin="Hello")
    assert RULE not in api.text

    bob.run("claude", "plugin", "validate", team)
    bob.run("claude", "plugin", "marketplace", "add", team)
    bob.run("claude", "plugin", "install", "team-memory@team-memory")
    # Otherwise the first request may leave before the MCP server has started.
    bob.variables["CLAUDE_CODE_MCP_STARTUP_WAIT_MS"] = "60000"
    bob.run("claude", "-p", cwd=shop, stdin="Hello")
    request = api.requests[-1]
    assert RULE in request.text
    assert "team-memory:weekly-review" in request.text
    # The client may name an MCP tool in the text, and send its schema only on demand.
    tools = re.findall(r"mcp__plugin_team-memory_[\w-]+__(\w+)", request.text)
    assert set(tools) == {"search", "read"}
