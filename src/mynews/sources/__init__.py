"""Input from outside: HTTP fetching, and reading feeds, files and models."""
