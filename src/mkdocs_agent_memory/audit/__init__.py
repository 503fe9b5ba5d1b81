"""The review before publishing: its questions, and the file that keeps the answers."""
