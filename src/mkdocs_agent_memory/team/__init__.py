"""Copy one person's publishable memory into a team's folder. `sources` reads it back."""
