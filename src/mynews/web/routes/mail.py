"""The forms on the settings page for the edition by e-mail, and for newsletters."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from mynews.domain.mail import MailServer, Security
from mynews.service.intake import mailboxes, newsletters, senders
from mynews.service.mail import addresses, relay, sending
from mynews.web.formatting import count
from mynews.web.mail import letters
from mynews.web.reader import Number, Reader

HERE = "/settings"
Text = Annotated[str, Form()]

router = APIRouter(prefix=HERE)


def page_values(reader: Reader) -> dict[str, object]:
    install, user = reader.install, reader.name
    recipient = addresses.of(install, user)
    return {
        "sends_mail": relay.is_wanted(install.settings) or recipient is not None,
        "relay_problem": relay.problem(install.settings),
        "recipient": recipient,
        "next_mail": recipient and sending.next_time(install, recipient),
        "mailbox": mailboxes.of(install, user),
        "unfollowed": senders.unfollowed(install, user),
    }


@router.post("/mail")
def request_editions(reader: Reader, address: Text) -> Response:
    reader.refuse_in_demo("send mail")
    to = addresses.request(reader.install, reader.name, address, reader.now, letters.confirmation)
    return reader.notify(HERE, f"A link to confirm it is on its way to {to}.")


@router.post("/mail/stop")
def stop_editions(reader: Reader) -> Response:
    addresses.remove(reader.install, reader.name)
    return reader.notify(HERE, "No more editions will be mailed.")


@router.post("/mailbox")
def connect(
    reader: Reader,
    host: Text = "",
    login: Text = "",
    folder: Text = "",
    password: Text = "",
    port: Annotated[int, Form()] = 0,
    security: Annotated[Security, Form()] = Security.TLS,
) -> Response:
    reader.refuse_in_demo("read mail")
    server = MailServer(host, port, security, login, password)
    mailboxes.connect(reader.install, reader.name, server, folder)
    return reader.notify(HERE, "Connected. Its newsletters will appear in Feeds.")


@router.post("/mailbox/check")
def check(reader: Reader) -> Response:
    found = newsletters.check_now(reader.install, reader.name, reader.now)
    failed = (mailbox := mailboxes.of(reader.install, reader.name)) and mailbox.problem
    return reader.notify(
        HERE, "It is failing." if failed else f"{count(found.added, 'new issue')}."
    )


@router.post("/mailbox/remove")
def disconnect(reader: Reader) -> Response:
    mailboxes.disconnect(reader.install, reader.name)
    return reader.notify(HERE, "Disconnected. The newsletters that have come stay.")


@router.post("/newsletters/{feed}")
def follow_again(reader: Reader, feed: Number) -> Response:
    senders.follow_again(reader.install, reader.name, feed, reader.now)
    return reader.notify(HERE, "Its next issues will come again.")
