"""Getting articles in: subscribing, polling, ingesting and importing."""
