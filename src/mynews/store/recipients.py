"""The addresses that editions are mailed to. A reader has at most one."""

from dataclasses import asdict, dataclass, field

from sqlalchemy import Connection, delete, insert, select, update

from mynews.domain.times import Seconds
from mynews.store import tokens
from mynews.store.tables import recipients
from mynews.store.tokens import TokenKind


@dataclass(frozen=True, slots=True)
class Recipient:
    user: str
    address: str
    key: str = field(repr=False)
    served: Seconds | None = None
    """No mail is owed for the reader's times up to this. None until the address is confirmed."""
    edition: int = 0
    attempts: int = 0
    retry: Seconds = 0
    sent: Seconds | None = None
    problem: str = ""

    @property
    def confirmed(self) -> bool:
        return self.served is not None


def find(db: Connection, user: str) -> Recipient | None:
    return next(iter(every(db, user=user)), None)


def with_key(db: Connection, key: str) -> Recipient | None:
    return next(iter(every(db, key=key)), None) if key.isascii() and key.isalnum() else None


def every(db: Connection, **matching: str) -> list[Recipient]:
    query = select(recipients).filter_by(**matching).order_by(recipients.c.user)
    return [Recipient(*row) for row in db.execute(query)]


def put(db: Connection, recipient: Recipient) -> None:
    remove(db, recipient.user)
    db.execute(insert(recipients), asdict(recipient))


def change(db: Connection, recipient: Recipient, **columns: object) -> None:
    """Nothing changes if the address has been removed or replaced meanwhile."""
    db.execute(update(recipients).where(recipients.c.key == recipient.key).values(columns))


def remove(db: Connection, user: str) -> None:
    """Forget the address, and end the links in the editions that it has had."""
    db.execute(delete(recipients).where(recipients.c.user == user))
    tokens.revoke(db, user=user, kind=TokenKind.MAIL)


def skip_until(db: Connection, now: Seconds) -> None:
    db.execute(update(recipients).where(recipients.c.served < now).values(served=now))
