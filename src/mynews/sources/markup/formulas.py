"""Formulas: MathML is kept, TeX is shown as it was written, and both can be read as plain text."""

import json
import re
from contextlib import suppress
from html import escape

from mynews.sources.nesting import parse_fragment
from mynews.sources.strings import printable
from mynews.sources.xml import Element

CLASS = "latex"
"""Of an image that shows a formula, and has its TeX as alternative text."""

# fmt: off
TAGS = frozenset({
    "math", "merror", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom",
    "mprescripts", "mroot", "mrow", "ms", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup",
    "mtable", "mtd", "mtext", "mtr", "munder", "munderover", "none",
})
# fmt: on
ATTRIBUTES = {
    "math": {"display"},
    "mfrac": {"linethickness"},
    "mi": {"mathvariant"},
    "mo": {"fence", "form", "largeop", "movablelimits", "separator", "stretchy"},
    "mover": {"accent"},
    "mstyle": {"displaystyle"},
    "mtd": {"columnspan", "rowspan"},
    "munder": {"accentunder"},
}

_SANITISED = re.compile(r"<math\b.*?</math>", re.DOTALL)
_SIGNS = {
    "mfrac": "/",
    **dict.fromkeys(("msup", "mover"), "^"),
    **dict.fromkeys(("msub", "munder"), "_"),
    **dict.fromkeys(("msubsup", "munderover"), "_^"),
}
_SEPARATORS = {"mtable": "; ", "mtr": ", "}
_OPERAND = re.compile(r"[\d.]+|[^\W\d]+|.|\([^()]*\)")
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))  # such as "invisible times"


def rewrite(root: Element, with_images: bool) -> None:
    for element in list(root.iter()):
        name, classes = str(element.tag).rpartition(":")[2], element.get("class", "").split()
        if name in TAGS or name in ("annotation", "annotation-xml"):
            element.tag = name
        elif name == "mfenced":
            _write_fences(element)
        elif name == "script" and element.get("type", "").startswith("math/tex"):
            _become_code(element, element.text or "")
        elif "latex-rendered" in classes and not len(element):
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                _become_code(
                    element, json.loads(element.attrib["data-attrs"])["persistentExpression"]
                )
        elif _is_copy(element, classes):
            element.clear(keep_tail=True)
        elif name == "img" and CLASS in classes:
            element.set("class", CLASS)
            if not with_images:
                _become_code(element, element.get("alt", ""))


def as_text(sanitised: str) -> str:
    """The HTML with each formula written on one line.

    >>> as_text("<math><msup><mn>2</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup></math>")
    '2^(n+1)'
    """
    return _SANITISED.sub(lambda math: escape(_linear(parse_fragment(math[0]))), sanitised)


def _is_copy(element: Element, classes: list[str]) -> bool:
    """KaTeX and MediaWiki follow the MathML with a copy for browsers that cannot show it."""
    before = element.getprevious()
    is_fallback = any(each.startswith(("katex-html", "mwe-math-fallback")) for each in classes)
    return is_fallback and before is not None and next(before.iter("math"), None) is not None


def _become_code(element: Element, tex: str) -> None:
    element.text = printable(tex)
    element.tag = "code"
    element.attrib.clear()


def _write_fences(element: Element) -> None:
    """Browsers no longer draw the brackets and commas of <mfenced>."""

    def sign(text: str) -> Element:
        operator = element.makeelement("mo")
        operator.text = text
        return operator

    for child in element[1:]:
        child.addprevious(sign(element.get("separators", ",")[:1]))
    element.insert(0, sign(element.get("open", "(")))
    element.append(sign(element.get("close", ")")))
    element.tag = "mrow"


def _linear(element: Element) -> str:
    name, parts = str(element.tag), [_linear(child) for child in element]
    if len(parts) > 1 and (signs := _SIGNS.get(name)):
        rest = (sign + _operand(part) for sign, part in zip(signs, parts[1:], strict=False))
        return _operand(parts[0]) + "".join(rest)
    if name == "mroot" and len(parts) == 2:
        return f"{_operand(parts[0])}^(1/{_operand(parts[1])})"
    text = (element.text or "").strip().translate(_INVISIBLE)
    text += _SEPARATORS.get(name, "").join(parts)
    return f"√{_operand(text)}" if name == "msqrt" else text


def _operand(text: str) -> str:
    return text if not text or _OPERAND.fullmatch(text) else f"({text})"
