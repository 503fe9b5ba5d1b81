"""Read what a text claims: sentences, dates, work that is open or done, and names from code."""
