"""Use cases, as functions of an open `Install`. Every front end calls these."""
