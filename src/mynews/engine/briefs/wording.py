"""Signs, in its wording, that a sentence cannot be quoted on its own."""

import re

from mynews.engine.text.sentences import CLOSERS

_WHOLE = re.compile(rf"(?<![.\s])[.。।۔։።][{CLOSERS}]*$|[\u0e00-\u0eff]$")

_PREAMBLE = re.compile(
    r"(?:[A-Z][A-Z.' -]{2,30}(?:, [\w. ]{2,20})*(?: ?\([^()]{2,40}\))? ?(?:[-–—]{1,2} |[—:] ?)"
    r"|[^.:]{0,30}\([^()]{2,30}\) ?[-–—]{1,2} ?"
    r"|[^.:]{0,80}\b(?:report|reports|writes|shares|shared)\b[^.:]{0,40}: "
    r"|【[^】]{1,20}】(?:（[^）]{1,30}）)?)"
)
_DANGLING = re.compile(
    r"\W*(?:(?:he|she|they|it|his|her|their|its|this|that|these|those|such|both|others?|another"
    r"|and|but|or|so|yet|also|however|instead|still|then|now|plus|meanwhile|moreover|therefore"
    r"|besides|otherwise|nevertheless|furthermore|similarly|finally|here|there(?! (?:is|are|w|ha))"
    r"|for (?:example|instance)|in (?:addition|fact|response|it)|as a result|since then|after all"
    r"|il|ils|elle|elles|cela|celui|celle|ce|cette|ces|mais|et|er|sie|dies\w*|aber|doch|und|dabei"
    r"|él|ella|ellos|esto|eso|pero|además|ele|ela|eles|isso|mas|lui|lei|questo|ma|hij|zij|maar"
    r"|он|она|они|это|но|однако|также)\b|[他她它这這但而]|其中|此外|彼|しかし|また|それ|これ)",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"^(?:\S+ ){1,3}also\b|\((?:pictured|above|below|left|right)\b"
    r"|\b(?:this|these) (?!(?:past|coming|week|month|year|morning|afternoon|evening|spring|summer"
    r"|autumn|fall|winter|season|time|days|century|holiday)|[A-Z\d])"
)
_UNNAMED_SPEAKER = re.compile(r"[,\"”'’] (?:he|she|they) (?:sa|to|add|wr|expl)\w+[^,]*$")
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|«[^»]*»|「[^」]*」|(?<!\w)['‘].*?['’](?!\w)")
_ADDRESSES_READER = re.compile(
    r"^(?:Read|Watch|Listen|Follow|Subscribe|Sign up|Click|Join|Get|See|Check|Find out|Learn"
    r"|Discover|Explore|Visit|Tune|Don.t|Let.s|Meet|Take|Thanks?|Welcome|Please|More (?:on|from))\b"
    r"|\b(?:[Yy]ou|[Yy]our|[Hh]ere.s|[Hh]ere (?:is|are))\b"
    r"|\b(?:[Tt]his|[Tt]oday.s) (?:\w+ )?(?:video|episode|article|story|post|podcast|talk|section"
    r"|presentation|interview|paper|newsletter|series|guide|session|blog)\b"
    r"|\b(?:reports|explains|discusses|speaks|talks|joins|breaks down|weighs in|has (?:more|the))"
    r"\b.* (?:on|with|from|to) [\"“]?[A-Z][^,]*$|\b(?:reports|explains|has more)\.$(?<!, reports\.)"
    r"|\b(?:Photo|Video|Image|Credit|Getty)s?[:/]|\b(?:[Vv]ideo|[Pp]hoto)(?: shot)? by [A-Z]"
    r"|[Aa]ll rights reserved|\b[Ll]ive (?:cover|updat)"
)
_MARKUP = re.compile(r"://|www\.|[|•#@<>{}*`©]|\.\.\.|…|\\n")
_DEFINITE = re.compile(r"The ([a-z\d]\S* \S+)")
_QUESTION = re.compile(r"[?？]|(?:^|: )(?:How|Why|What|Who|When|Where|Inside)\b")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us)\b")


def without_preamble(sentence: str) -> str:
    """The sentence after any dateline or attribution to another outlet.

    >>> without_preamble("AVERLY (Harbour Wire) - The ferry is back.")
    'The ferry is back.'
    """
    preamble = _PREAMBLE.match(sentence)
    return sentence[preamble.end() :] if preamble else sentence


def is_whole(sentence: str) -> bool:
    """Whether it ends as a statement does, and closes its brackets and quotation marks."""
    is_closed = all(sentence.count(start) == sentence.count(end) for start, end in ("()", "[]"))
    marks = sum(map(sentence.count, '"“”„«»「」'))
    return is_closed and marks % 2 == 0 and bool(_WHOLE.search(sentence))


def stands_alone(sentence: str) -> bool:
    """Whether it is plain prose about the news, and leans on no sentence before it.

    >>> stands_alone("He said that talks would resume."), stands_alone("Watch the talks with us.")
    (False, False)
    """
    first_word = sentence.partition(" ")[0]
    if first_word.islower() or not (sentence[0].isalnum() or sentence[0] in "\"'“‘„«「《$£€"):
        return False
    own = _QUOTED.sub('""', sentence)
    return not (
        own.strip('". ') == ""
        or _MARKUP.search(sentence)
        or _DANGLING.match(sentence)
        or _REFERS_BACK.search(own)
        or _UNNAMED_SPEAKER.search(own)
        or _ADDRESSES_READER.search(own)
    )


def presupposed(sentence: str) -> str:
    """What it opens by taking as known, which an earlier sentence may have introduced.

    >>> presupposed("The old crane fell."), presupposed("The Averly ferry is back.")
    ('old crane', '')
    """
    definite = _DEFINITE.match(sentence)
    return definite[1] if definite else ""


def asks(headline: str) -> bool:
    """Whether it raises a question, and leaves the answer to the article."""
    return bool(_QUESTION.search(headline))


def is_personal(sentence: str) -> bool:
    """Whether its writer speaks of themselves."""
    return bool(_FIRST_PERSON.search(_QUOTED.sub("", sentence)))
