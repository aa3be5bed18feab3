"""The HTTP API for publishers."""
