"""What a team has concluded: its agents' findings and abstracts, and its own verdicts."""
