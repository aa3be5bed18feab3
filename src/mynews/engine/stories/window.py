"""The latest articles, indexed by their terms."""

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Document
from mynews.engine.text.tfidf import Frequencies


class Window:
    """The last `capacity` analysed documents, in the order they came."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.frequencies = Frequencies()
        self.documents: dict[str, Document] = {}
        self.postings: dict[int, dict[str, None]] = {}

    def add(self, document: Document) -> None:
        self.remove(document.id)
        if len(self.documents) >= self.capacity:
            self.remove(next(iter(self.documents)))
        self.documents[document.id] = document
        self.frequencies.add(document.terms)
        for term in document.terms.tolist():
            self.postings.setdefault(term, {})[document.id] = None

    def remove(self, article_id: str) -> None:
        if document := self.documents.pop(article_id, None):
            self.frequencies.remove(document.terms)
            for term in set(document.terms.tolist()):
                del self.postings[term][article_id]
