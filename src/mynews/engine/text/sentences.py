"""Splitting text in any script into sentences, without knowing its language."""

import re
from collections.abc import Iterator

CLOSERS = "\"'”’»)\\]」』）"

_END = re.compile(rf"[.!?…।؟۔։።]+[{CLOSERS}]*(?=\s+(\S))|[。！？]+[{CLOSERS}]*")
_LAST_WORD = re.compile(r"[^\s(\"“‘'-]*$")
_ABBREVIATIONS = frozenset(
    """
    adm approx atty aug ave brig bros bzw ca capt cmdr co col corp dec dept dr dra feb fig ft gen
    gov hon inc jan jr lt ltd maj mme mr mrs ms mt no nov nr oct pres prof rep reps rev sen sens sep
    sept sgt sr sra st sta ste sto supt vol vs
    """.split()  # noqa: SIM905
)
_OPENERS = re.compile(r"(?:The|A|An|It|He|She|They|We|But|In|This|That|Here|Now)\b(?!\.)")
_LONGEST_WORD = 20


def sentences(text: str) -> Iterator[str]:
    """Each sentence, exactly as it stands. A line break ends one too.

    >>> list(sentences('Dr. Ito left the U.S. Navy on Aug. 4. "Why?" she asked. 关闭。罢工。'))
    ['Dr. Ito left the U.S. Navy on Aug. 4.', '"Why?" she asked.', '关闭。', '罢工。']
    """
    for line in text.splitlines():
        start = 0
        for end in _END.finditer(line):
            if not end[1] or _is_boundary(line, end):
                yield line[start : end.end()].strip()
                start = end.end()
        if rest := line[start:].strip():
            yield rest


def _is_boundary(line: str, end: re.Match[str]) -> bool:
    if end[1].islower() and not line[end.start(1) + 1 : end.start(1) + 2].isupper():
        return False
    if end[0] != ".":
        return True
    before = _LAST_WORD.search(line, max(0, end.start() - _LONGEST_WORD), end.start())
    word = before[0] if before else ""
    is_initial = word[-1:].isalpha() and len(word.rpartition(".")[2]) == 1
    if is_initial or word.lower() in _ABBREVIATIONS:
        return bool(_OPENERS.match(line, end.start(1)))
    return True
