"""One process that serves the three HTTP front ends and runs the periodic tasks."""
