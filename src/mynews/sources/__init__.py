"""The outside world: fetching, and reading feeds, files and models."""
