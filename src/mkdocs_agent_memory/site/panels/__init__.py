"""The sections that stand around the text of a memory, and on the page of a project."""
