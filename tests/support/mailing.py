"""Readers who get their editions by e-mail, and what they find in it."""

import re
from datetime import timedelta

from lxml import html
from starlette.testclient import TestClient

from mynews.domain.times import now
from mynews.server.app import create_app
from mynews.service.intake.ingest import ingest_articles
from mynews.service.mail import addresses, sending
from mynews.service.people import accounts, users
from mynews.service.reading import preferences
from mynews.web.app import Access
from mynews.web.mail import letters
from tests.support.news import newsroom
from tests.support.pages import PASSWORD


def subscribed(install, smtp, user="ann"):
    """As `confirmed`, with news to send."""
    due = confirmed(install, smtp, user)
    earlier = due - timedelta(hours=1)
    ingest_articles(install, newsroom(at=earlier), earlier)
    return due


def confirmed(install, smtp, user="ann"):
    """Add a reader with a confirmed address, and return their next time, just past."""
    due = now().replace(second=0, microsecond=0) - timedelta(minutes=1)
    earlier = due - timedelta(hours=1)
    accounts.create(install, user, PASSWORD)
    preferences.change(install, user, times=[f"{due:%H:%M}"], size=3)
    addresses.request(install, user, f"{user}@home.example", earlier, letters.confirmation)
    addresses.confirm(install, re.search(r"confirm/(\w+)", plain(smtp.messages.pop()))[1], earlier)
    return due


def send(install, at):
    sending.send_due(install, lambda: at, letters.edition)


def plain(message):
    return message.get_body(["plain"]).get_content()


def page(message):
    return html.fromstring(message.get_body(["html"]).get_content())


def link(message, label):
    return page(message).xpath("//a[. = $label]/@href", label=label)[0]


def headline_links(message):
    return page(message).xpath("//h2/a/@href | //h3/a/@href")


def stranger(install):
    """A visitor with no login, who reaches the server at its public address."""
    app = create_app(install, Access())
    return TestClient(app, base_url=install.settings.public_url, follow_redirects=False)


def events(install, user="ann"):
    return users.events_page(install, user, 0, 1000)[0]


def taught(install, user="ann"):
    """The events that teach anything, as their types."""
    return [str(event.type) for event in events(install, user) if event.weight]
