"""Words, their weights, and the protocol that a sentence encoder follows."""
