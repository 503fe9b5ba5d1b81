"""What is wrong."""

from mkdocs_agent_memory.checks.health import Health, run_checks, tally
from mkdocs_agent_memory.checks.log import log_lines

__all__ = ["Health", "log_lines", "run_checks", "tally"]
