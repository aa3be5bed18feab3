"""Tolerant XML parsing that never reads external entities from files or the network."""

from lxml import etree
from w3lib.encoding import html_to_unicode

from mynews.errors import InputError, LimitError
from mynews.limits import NESTING, XML_NAMESPACES, XML_TAGS
from mynews.sources.strings import check_size, one_line, quoted
from mynews.sources.xml.repairs import TOO_DEEP, repair

Element = etree._Element


_TOO_DEEP = "boolean(" + "/*" * (NESTING + 1) + ")"


def parse_xml(data: bytes, content_type: str = "") -> Element:
    """The root element. An ill-formed document is repaired, keeping its line numbers."""
    check_size(len(data))
    if data.count(b"<") > XML_TAGS:
        raise LimitError(f"it has more than the limit of {XML_TAGS:,} tags")
    _, text = html_to_unicode(content_type, data)
    try:
        root = _parse(text, repaired=False)
    except etree.XMLSyntaxError as error:
        if "amplification" in error.msg or error.code == etree.ErrorTypes.ERR_ENTITY_LOOP:
            raise LimitError("its XML entities expand to many times its own size") from None
        root = _parse_repaired(text)
    if root.xpath(_TOO_DEEP):
        raise LimitError(TOO_DEEP)
    _check_namespaces(root)
    return root


def local_name(element: Element) -> str:
    """The tag in lower case, without its namespace or prefix."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _check_namespaces(root: Element) -> None:
    in_force = 0
    for event, _ in etree.iterwalk(root, events=("start-ns", "end-ns")):
        in_force += 1 if event == "start-ns" else -1
        if in_force > XML_NAMESPACES:
            raise LimitError(f"it has more than the limit of {XML_NAMESPACES} namespaces at once")


def _parse(text: str, repaired: bool) -> Element:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        # Repaired text has no entities to expand, and its only errors are undeclared prefixes.
        huge_tree=repaired,
        recover=repaired,
    )
    return etree.fromstring(text.encode(errors="replace"), parser)


def _parse_repaired(text: str) -> Element:
    # Other output, such as a script's warnings, may come before or after the document.
    wrapper = _parse(f"<document>{repair(text)}</document>", repaired=True)
    if len(wrapper) == 0:
        start = one_line(text[:200])
        raise InputError(f"not XML: it starts {quoted(start)}" if start else "it is empty")
    known = (child for child in wrapper if local_name(child) in ("rss", "feed", "rdf", "opml"))
    return next(known, wrapper[0] if len(wrapper) == 1 else wrapper)
