"""What the engine remembers: the live articles, the crowd, and each reader."""
