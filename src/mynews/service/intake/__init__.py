"""News coming in: subscribing, polling, ingesting and importing."""
