"""Through both real servers: a newsletter comes in, and goes out again in a mailed edition."""

from datetime import timedelta

import time_machine

from mynews.domain.times import now
from mynews.server.periodic import periodic_tasks
from mynews.service.intake import newsletters, subscribe
from mynews.service.intake.workers import BackgroundWorkers
from mynews.service.reading import preferences
from tests.support.mail_servers import MAIL_PASSWORD
from tests.support.mailing import headline_links, link, plain, stranger, taught
from tests.support.newsletters import letter
from tests.support.pages import Visitor


def test_mail_makes_the_round_trip(install, smtp, inbox):
    ann, server = Visitor(install).signed_up("ann"), inbox.server
    login = {"login": server.login, "password": MAIL_PASSWORD, "folder": inbox.folder}
    ann.submit("/settings/mailbox", host=server.host, port=server.port, **login)
    ann.submit("/settings/mail", address="ann@home.example")
    stranger(install).post(link(smtp.messages.pop(), "Confirm my address"))
    due = now() + timedelta(minutes=5)
    preferences.change(install, "ann", times=[f"{due:%H:%M}"])
    inbox.deliver(letter("Otters return", "<p>The otters are back in the estuary.</p>"))

    with BackgroundWorkers(install) as workers, time_machine.travel(due):
        tasks = {task.name: task.work for task in periodic_tasks(install, workers, polling=True)}
        tasks["Checking mailboxes"]()
        install.analysis.analyse_pending()
        tasks["Mailing editions"]()
        [mail] = smtp.messages
        assert "Otters return" in plain(mail)
        [story] = headline_links(mail)
        assert "The otters are back in the estuary." in stranger(install).get(story).text
        stranger(install).post(story, data={"verb": "read"})
        assert taught(install) == ["shown", "read"]

        inbox.deliver(mail.raw)  # an edition that is filed with the newsletters is not one
        assert newsletters.check_now(install, "ann", now()).added == 0
    assert [feed.title for feed in subscribe.listing(install, "ann")] == ["Quay Notes"]
