"""What the engine holds in memory: the live articles, their popularity, and each user."""
