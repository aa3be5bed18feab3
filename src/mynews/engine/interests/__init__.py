"""Models of what one reader cares about: the interest tree and the context map."""
