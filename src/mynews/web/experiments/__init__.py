"""The pages of experiments' results."""
