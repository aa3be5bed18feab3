"""Looking after an install."""
