"""A visitor to the pages who has no JavaScript, and some news for them to read."""

from datetime import timedelta

from lxml import html
from starlette.testclient import TestClient

from mynews.domain.times import now
from mynews.service.people import accounts, logins
from mynews.web.app import Access, create_app
from mynews.web.cookies import csrf_token
from tests.support.feeds import item, rss

PASSWORD = "correct horse"
HEADLINES = {
    "ferry": "Ferry crews strike over winter timetable",
    "chess": "Teenager wins national chess championship",
    "comet": "Astronomers photograph a returning comet",
    "bread": "Bakers revive an old rye bread recipe",
}


def harbour_feed(*more, title="Harbour Times"):
    """One article for each of `HEADLINES`, an hour apart."""
    items = [
        item(
            headline,
            link=f"https://harbour.example/{key}",
            summary=f"{headline}, it was learned today.",
            published=now() - timedelta(hours=hours),
        )
        for hours, (key, headline) in enumerate(HEADLINES.items(), 1)
    ]
    return rss(*items, *more, title=title)


def serve_otters(publisher):
    """Serve a feed of one headline, "Otters", whose whole text is on the page at /story."""
    paragraph = "<p>The otters came back to the estuary after forty years away from it.</p>"
    whole = f"<html><body><article><h1>Otters</h1>{paragraph * 9}</article></body></html>"
    link = publisher.serve("/story", whole.encode(), headers={"Content-Type": "text/html"})
    return publisher.serve("/otters", rss(item("Otters", link=link)))


class Visitor(TestClient):
    """It keeps cookies and follows redirects, as a browser does."""

    def __init__(self, install, access=None, address="http://localhost"):
        super().__init__(create_app(install, access or Access()), base_url=address)
        self.install = install

    def signed_up(self, name):
        accounts.create(self.install, name, PASSWORD)
        return self.logged_in(name)

    def logged_in(self, name):
        self.cookies.set("mynews", logins.start(self.install, name), domain="localhost.local")
        return self

    def page(self, address):
        return parsed(self.get(address))

    def submit(self, action, files=None, /, **fields):
        """Post a form, with the token that this visitor's pages carry."""
        token = csrf_token(self.cookies.get("mynews", ""))
        return self.post(action, data={"csrf": token, **fields}, files=files)

    def press(self, within, label, **typed):
        """Submit the form of the button that has this label, and return the next page."""
        button = within.xpath(
            ".//button[normalize-space() = $label or @aria-label = $label]", label=label
        )[0]
        form = next(button.iterancestors("form"))
        fields = {}
        for name, value in [*form.form_values(), (button.get("name"), button.get("value"))]:
            if name:
                fields.setdefault(name, []).append(value)
        return parsed(self.post(form.action, data=fields | typed))

    def open(self, within, label):
        """Follow the link that has this label."""
        address = within.xpath(".//a[normalize-space() = $label]/@href", label=label)[0]
        return parsed(self.get(address, headers={"Sec-Fetch-Site": "same-origin"}))


def parsed(response):
    return html.fromstring(response.text)


def text(element):
    return " ".join(element.text_content().split())


def headlines(page):
    return [text(headline) for headline in page.find_class("headline")]


def story(page, headline):
    [found] = [each for each in page.find_class("story") if headlines(each) == [headline]]
    return found


def notice(page):
    return text(page.get_element_by_id("notices")).removesuffix(" Undo")


def problem(page):
    return text(page.xpath("//*[@id = 'problem' or @role = 'alert']")[0])
