"""The interest tree of Wang et al. (2006), section 3: fixed categories above, events below."""

from mynews.engine.interests.tree.learning import InterestTree
from mynews.engine.interests.tree.settings import OURS, PAPER, PVA, TreeSettings
from mynews.engine.interests.tree.view import TreeView, normalise

__all__ = ["OURS", "PAPER", "PVA", "InterestTree", "TreeSettings", "TreeView", "normalise"]
