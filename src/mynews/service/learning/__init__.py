"""Following the database: analysing each article, and teaching the engine from the log."""
