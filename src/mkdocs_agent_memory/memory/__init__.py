"""Compile each file into a memory that may be shown, and put the memories into a view."""
