"""Experiments: splitting a publisher's users between rankers, and comparing their clicks."""
