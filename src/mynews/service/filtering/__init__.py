"""Ranking a stream of articles against context documents, with no database."""

from mynews.domain.filtering import FilterQuery, Method
from mynews.service.filtering.covered import Covered
from mynews.service.filtering.drawing import draw_map
from mynews.service.filtering.run import filter_articles

__all__ = ["Covered", "FilterQuery", "Method", "draw_map", "filter_articles"]
