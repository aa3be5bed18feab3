"""Replaying logs through the engine, measuring rankers, and reporting."""
