"""Find what is wrong in memory."""

from mkdocs_agent_memory.checks.run import Health, log_lines, run_checks, tally

__all__ = ["Health", "log_lines", "run_checks", "tally"]
