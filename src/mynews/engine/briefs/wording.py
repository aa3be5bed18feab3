"""Signs, in its wording, that a sentence cannot be quoted on its own."""

import re

from mynews.engine.text.sentences import CLOSERS

_WHOLE = re.compile(rf"(?<![.\s])[.。।۔։።][{CLOSERS}]*$|[\u0e00-\u0eff]$")

_PREAMBLE = re.compile(
    r"(?:[A-Z][A-Z.;' -]{2,30}(?:, [\w. ]{2,20})*(?: ?\([^()]{2,40}\))? ?(?:[-–—]{1,2} |[—:] ?)"
    r"|[^.:]{0,30}\([^()]{2,30}\) ?[-–—]{1,2} ?"
    r"|[^.:]{0,80}\b(?:report|reports|writes|shares|shared)\b[^.:]{0,40}: "
    r"|【[^】]{1,20}】(?:（[^）]{1,30}）)?)"
)
_DANGLING = re.compile(
    r"\W*(?:(?:he|she|they|it|his|her|their|its|this|that|these|those|such|both|others?|another"
    r"|and|but|or|so|yet|also|however|instead|still|then|now|plus|meanwhile|moreover|therefore"
    r"|obviously|besides|otherwise|nevertheless|furthermore|similarly|finally"
    r"|(?:earlier|later|previously|separately|elsewhere)(?=,)"
    r"|here|there(?! (?:is|are|w|ha))|of (?:these|those|them)"
    r"|for (?:example|instance)|in (?:addition|fact|response|it)|as a result|since then|after all"
    r"|il|ils|elle|elles|cela|celui|celle|ce|cette|ces|mais|et|er|sie|dies\w*|aber|doch|und|dabei"
    r"|él|ella|ellos|esto|eso|pero|además|ele|ela|eles|isso|mas|lui|lei|questo|ma|hij|zij|maar"
    r"|он|она|они|это|но|однако|также)\b|[他她它这這但而]|其中|此外|彼|しかし|また|それ|これ)",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"^(?:\S+ ){1,3}also\b|\bthe two\b|\((?:pictured|above|below|left|right)\b"
    r"|\b(?:this|these) (?!(?:past|coming|week|month|year|morning|afternoon|evening|spring|summer"
    r"|autumn|fall|winter|season|time|days|century|holiday)|[A-Z\d])"
)
_UNNAMED_SPEAKER = re.compile(r"[,\"”'’] (?:he|she|they) (?:sa|to|add|wr|expl)\w+[^,]*$")
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|«[^»]*»|「[^」]*」|(?<!\w)['‘].*?['’](?!\w)")
_ADDRESSES_READER = re.compile(
    r"^(?:Read|Watch|Listen|Follow|Subscribe|Sign up|Click|Join|Get|See|Check|Find out|Learn"
    r"|Connect|Discover|Explore|Visit|Tune|Don.t|Let.s|Meet|Take|Thanks?|Welcome|Please"
    r"|More (?:on|from))\b"
    r"|\b(?:[Yy]ou|[Yy]our|[Hh]ere.s|[Hh]ere (?:is|are))\b"
    r"|\b(?:[Tt]his|[Tt]oday.s) (?:\w+ )?(?:video|episode|article|story|post|podcast|talk|section"
    r"|presentation|interview|paper|newsletter|series|guide|session|blog)\b"
    r"|\b(?:Photo|Video|Image|Credit|Getty)s?[:/]|\b(?:[Vv]ideo|[Pp]hoto)(?: shot)? by [A-Z]"
    r"|[Aa]ll rights reserved|\b[Ll]ive (?:cover|updat)"
)
_PRESENTS = re.compile(
    r'^"" (?:is|focuses|brings)\b|\bepisode of\b|'
    r"^(?:Live|View of|Host)\b|\bjoin(?:s|ed by)\b.*\bto (?:discuss|talk|explain|explore|share)"
    r"|\b(?:discusses|explains|explores|examines|investigates|reflects on|breaks down|dives into"
    r"|looks at|takes a (?:\w+ )?look|sits down with|weighs in"
    r"|(?:talks|speaks|chats) (?:with|about|to)"
    r"|(?<!to )discuss|(?:team up|us) to discuss|follows the|Today on"
    r"|has (?:more|the (?:latest|details|story)))\b|[A-Z]\w+ [A-Z]\w+ reports(?: on| from|\.$)"
)
_MARKUP = re.compile(r"://|www\.|[|•#@<>{}*`©]|\.\.\.|…|\\n")
_DEFINITE = re.compile(r"The ([a-z\d]\S* \S+)")
_EARLY_PRONOUN = re.compile(r"\S+ (?:[a-z]\S* ){0,8}(?:he|she|him|they|them)\b")
_DEFINITION = re.compile(r"(\w+) (?:[A-Z]\w+ ){1,3}is (?:an?|the|your) ")
_FIRST_WORD = re.compile(r"\w+")
_SURNAME = re.compile(r"\b[A-Z]\w+ (?=([A-Z]\w+))")
_SUMMING_UP = re.compile(
    r"^(?:\S+ ){0,7}?[Tt]he (findings?|incidents?|changes?|move|decision|claims?|comments?|remarks?"
    r"|allegations?|announcement|figures|measures?|proposals?|group|pair|news)\b"
    r"(?! (?:of|to|that|by))"
)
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
        or _PRESENTS.search(own)
        or _FIRST_PERSON.search(own)
    )


def presupposed(sentence: str) -> str:
    """What it opens by taking as known, which an earlier sentence may have introduced.

    >>> presupposed("The old crane fell."), presupposed("The Averly ferry is back.")
    ('old crane', '')
    """
    definite = _DEFINITE.match(sentence)
    return definite[1] if definite else ""


def has_early_pronoun(sentence: str) -> bool:
    """Whether a pronoun comes before any name, and so probably refers to an earlier sentence."""
    return bool(_EARLY_PRONOUN.match(sentence))


def opens_with_surname(sentence: str, before: str) -> bool:
    """Whether its first word is the end of a name that the text before it gave in full.

    >>> opens_with_surname("Osei then left.", "The mayor, Kim Osei, spoke.")
    True
    """
    first = _FIRST_WORD.match(sentence)
    return bool(first and first[0] in _SURNAME.findall(before))


def describes(outlet: str, sentence: str) -> bool:
    """Whether it says what the outlet, or one of its programmes, is.

    >>> describes("Harbour Times", "Harbour Investigates is a series on the port.")
    True
    """
    named = _DEFINITION.match(sentence)
    return bool(named and named[1] == outlet.partition(" ")[0])


def sums_up(sentence: str) -> str:
    """A word early in it that stands for something that an earlier sentence told.

    >>> sums_up("Unions say that the changes go too far."), sums_up("The decision to sail was his.")
    ('changes', '')
    """
    found = _SUMMING_UP.match(sentence)
    return found[1] if found else ""


def asks(headline: str) -> bool:
    """Whether it raises a question, and leaves the answer to the article."""
    return bool(_QUESTION.search(headline))
