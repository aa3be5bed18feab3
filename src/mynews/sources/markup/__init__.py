"""Publishers' HTML, made safe to show or turned into plain text."""

from mynews.sources.markup.images import first_image
from mynews.sources.markup.sanitiser import TAGS, sanitise
from mynews.sources.markup.text import Line, lines, paragraphs, plain_text, text_as_html

__all__ = [
    "TAGS",
    "Line",
    "first_image",
    "lines",
    "paragraphs",
    "plain_text",
    "sanitise",
    "text_as_html",
]
