"""Composing mail, in HTML and plain text. It has no pictures, so opening it contacts nobody."""

import textwrap
from email.message import EmailMessage
from functools import partial
from zoneinfo import ZoneInfo

from mynews.domain.articles import Article, Item, Sentence
from mynews.routing import templates_of
from mynews.service.mail.sending import Mailing
from mynews.sources.links import host_of
from mynews.sources.strings import one_line, shorten
from mynews.web import formatting

OTHER_REPORTS = 3
"""Listed under a story. Gmail cuts a message off at about 100 KB."""
_LONGEST_HEADLINE_IN_SUBJECT = 90


def _outlet(article: Article) -> str:
    return article.source or host_of(article.url)


def _quotes(item: Item) -> list[tuple[Sentence, Article | None]]:
    """Each sentence of the brief with its report, which is named unless all are from the lead."""
    reports = {report.id: report for report in (item.article, *item.also)}
    named = any(sentence.article != item.article.id for sentence in item.brief)
    return [(sentence, reports[sentence.article] if named else None) for sentence in item.brief]


_html = templates_of("mynews.web")
_html.globals["quotes"] = _quotes
_html.filters |= formatting.FILTERS | {
    "shorten": shorten,
    "outlet": _outlet,
    "wrapped": partial(textwrap.fill, width=72, break_long_words=False, break_on_hyphens=False),
}
_text = _html.overlay(autoescape=False)


def edition(mailing: Mailing) -> EmailMessage:
    made = mailing.edition.made.astimezone(ZoneInfo(mailing.preferences.time_zone))

    def story(id: str, ask: str = "") -> str:
        query = {"id": id, "edition": mailing.edition.number, "key": mailing.keys.of_article(id)}
        return mailing.base + formatting.link("/mail/story", **query, ask=ask)

    unsubscribe = f"{mailing.base}/mail/unsubscribe/{mailing.keys.unsubscribe}"
    lead = shorten(mailing.edition.items[0].article.title, _LONGEST_HEADLINE_IN_SUBJECT)
    message = _compose(
        "edition",
        f"{formatting.day(made, made)}: {lead}",
        edition=mailing.edition,
        now=made,
        base=mailing.base,
        story=story,
        unsubscribe=unsubscribe,
        other_reports=OTHER_REPORTS,
    )
    message.set_raw("List-Unsubscribe", f"<{unsubscribe}>")
    message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return message


def confirmation(base: str, secret: str) -> EmailMessage:
    """It holds nothing that a reader typed, since it may go to a stranger."""
    subject = "Confirm your address for MyNews editions"
    return _compose("confirmation", subject, base=base, confirm=f"{base}/mail/confirm/{secret}")


def _compose(name: str, subject: str, **values: object) -> EmailMessage:
    message = EmailMessage()
    # A headline must not be decoded as an encoded word, which could hold a line break.
    message["Subject"] = one_line(subject).replace("=?", "= ?")
    text = _text.get_template(f"mail/{name}.txt").render(values)
    html = _html.get_template(f"mail/{name}.html").render(values, subject=subject)
    message.set_content(text, cte="quoted-printable")
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message
