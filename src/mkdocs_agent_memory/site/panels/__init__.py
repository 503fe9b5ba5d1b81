"""What features add to the pages of memories and projects."""
