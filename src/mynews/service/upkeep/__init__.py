"""Maintenance: backups, pruning and health checks."""
