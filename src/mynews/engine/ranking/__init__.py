"""From candidates to an edition: signals, rankers, the blend, folding and variety."""
