"""Decide what is hidden, and take it out of text. Every output derives from the view."""
