"""Nodes as plain values. Reads are saved as article ids, since the articles hold the vectors."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

from mynews.engine.documents import Document
from mynews.engine.interests.tree.nodes import Content, Node, Read
from mynews.engine.interests.tree.settings import TreeSettings


def save_node(node: Node) -> list[Any]:
    place = [node.id, node.parent, node.category, node.layer, node.born, node.name, node.kept]
    reads = [[read.period, read.at, read.weight, read.document.id] for read in node.reads]
    return [place, reads, list(astuple(node.past)) if node.past.reads else []]


def restore_node(
    saved: list[Any], documents: Mapping[str, Document], settings: TreeSettings
) -> Node:
    """Reads of articles that no longer exist are left out."""
    place, reads, past = saved
    node = Node(*place)
    node.past = Content(*past)
    node.hold(
        (
            Read(period, at, weight, document, document.analysis)
            for period, at, weight, article in reads
            if (document := documents.get(article)) and document.analysis
        ),
        settings,
    )
    return node
