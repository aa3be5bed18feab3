"""Use cases, a file for each topic. Every front end calls these."""
