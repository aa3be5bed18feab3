"""Ranks a stream of articles against context documents, with no database."""
