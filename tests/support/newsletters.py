"""Newsletters as their senders write them."""

from email.message import EmailMessage
from email.utils import format_datetime
from zlib import crc32

from mynews.domain.times import now


def letter(subject, html=None, sender="Quay Notes <notes@quay.example>", text=None, **headers):
    """A message's bytes. In the name of a header, _ stands for -."""
    message = EmailMessage()
    usual = {
        "Subject": subject,
        "From": sender,
        "To": "ann@home.example",
        "Date": format_datetime(now()),
        "Message_ID": f"<{crc32(subject.encode())}@sender.example>",
    }
    for name, value in (usual | headers).items():
        if value is not None:
            message[name.replace("_", "-")] = value
    if text is None:
        message.set_content(html or f"<p>{subject}, as we report this week.</p>", subtype="html")
    else:
        message.set_content(text)
    return message.as_bytes()
