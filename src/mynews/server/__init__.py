"""One process that serves the three HTTP front ends and does the recurring work."""
