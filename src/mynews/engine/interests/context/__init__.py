"""The context map of Dumitrescu and Santini: over n-grams, over documents, and for a reader."""
