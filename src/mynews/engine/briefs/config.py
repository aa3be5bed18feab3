"""What a brief's sentences must meet. Words are counted as `content_of` gives them."""

from dataclasses import dataclass

from mynews.domain.times import DAY, Seconds


@dataclass(frozen=True, slots=True)
class BriefConfig:
    sentences: int = 3
    sentences_of_one_report: int = 2
    """When no other report has any to quote."""
    reports: int = 8
    """Only so many of a story's reports are searched."""
    outdated_after: Seconds = DAY
    """A report this much older than a lead with text is not quoted."""
    words_shared_with_lead: int = 2
    """A report with fewer may be in the story by mistake, and is not quoted."""
    topic_words: int = 2
    """A sentence needs so many of the story's main words. The lead's first needs only one."""
    opening_words: int = 3
    """To open a brief, a later sentence needs a figure or so many words of the headline."""
    words_beyond_headline: int = 6
    words_beyond_retold_headline: int = 8
    share_beyond_headline: float = 0.4
    other_headline_share: float = 0.65
    """Headlines of one story mostly say the same, so one must differ more than a sentence."""
    retold_share: float = 0.5
    """A text with this share of a headline's words retells it. One sentence of a brief may."""
    repeated_words: float = 0.4
    repeated_claims: float = 0.25
    """A sentence repeats if these shares of its words, or of those that are not names, are used."""
    new_words: int = 4
    new_share: float = 0.65
    """A sentence is new if so many of its words are in nothing that was read in the thread."""
    words_of_known_event: int = 4
    """A sentence with so many words of one read report, names apart, tells that report's event."""
    new_share_in_event: float = 0.8
    """`new_share` for an event that they know, where other words are often a rewording."""
