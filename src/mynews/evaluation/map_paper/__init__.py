"""The context map's experiments, and the filter's methods compared on a collection."""
