"""Briefs: a few sentences, quoted from the reports of a story, that tell it."""
