"""The character set that a document says it is in."""

import codecs
import re

_BOMS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_IN_HEADER = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)
_IN_DOCUMENT = re.compile(
    r"""<(?:\?xml[^<>]*encoding|meta[^<>]*charset)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE | re.ASCII,
)

# Publishers name a standard and write Microsoft's superset of it, which browsers also assume.
_SUPERSETS = {
    "ascii": "utf-8",
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "tis-620": "cp874",
    "utf-16": "utf-8",  # without a byte order mark, the claim was itself read as ASCII
}
# Real feeds are written in Windows-1252 and declare nothing, which by the standard means UTF-8.
_STRAY = re.compile("[\udc80-\udcff]")
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}
_CHARSETS = re.compile(r"utf-8|utf-16-|cp\d|iso\d|euc|gb|big5|koi8|shift_jis|mac-|tis-")


def decode(data: bytes, content_type: str = "") -> str:
    """The text, by its byte order mark, else the header, else the declaration (RFC 7303)."""
    bom = next((charset for mark, charset in _BOMS.items() if data.startswith(mark)), None)
    served = _codec(_IN_HEADER.search(content_type))
    declared = _codec(_IN_DOCUMENT.search(data[:1024].decode("latin-1")))
    charset = bom or served or declared or "utf-8"
    text = data.decode(charset, "surrogateescape" if charset == "utf-8" else "replace")
    return text.translate(_STRAY_BYTES) if _STRAY.search(text) else text


def _codec(label: re.Match[str] | None) -> str | None:
    try:
        name = codecs.lookup(label[1]).name if label else ""
    except LookupError:
        return None
    name = _SUPERSETS.get(name, name)
    return name if _CHARSETS.match(name) else None  # Python also has codecs such as "zlib"
