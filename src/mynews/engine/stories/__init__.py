"""What an article is about: its category, its story, and whether it is a near copy."""
