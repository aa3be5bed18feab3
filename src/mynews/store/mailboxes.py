"""The IMAP folders that newsletters come from. A reader has at most one."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field

from sqlalchemy import Connection, delete, insert, select, update

from mynews.domain.mail import MailServer, Security
from mynews.domain.times import Seconds
from mynews.store.tables import mailboxes

_LOGIN = ("host", "port", "security", "login")


@dataclass(frozen=True, slots=True)
class Mailbox:
    user: str
    key: str
    host: str
    port: int
    security: str
    login: str
    password: str = field(repr=False)
    folder: str
    validity: int | None = None
    last_uid: int = 0
    failed_uid: int = 0
    due: Seconds = 0
    succeeded: Seconds | None = None
    failures: int = 0
    problem: str = ""
    skipped: Sequence[str] = ()
    """Newest first."""

    @property
    def server(self) -> MailServer:
        return MailServer(self.host, self.port, Security(self.security), self.login, self.password)

    @property
    def description(self) -> dict[str, object]:
        """What the reader typed, except the password."""
        return {name: getattr(self, name) for name in (*_LOGIN, "folder")}

    def has_login_of(self, other: "Mailbox") -> bool:
        """A stored password may go only where it was typed to go."""
        return all(getattr(self, name) == getattr(other, name) for name in ("user", *_LOGIN))


def find(db: Connection, user: str) -> Mailbox | None:
    row = db.execute(select(mailboxes).where(mailboxes.c.user == user)).first()
    return Mailbox(*row) if row else None


def every(db: Connection) -> list[Mailbox]:
    return [Mailbox(*row) for row in db.execute(select(mailboxes).order_by(mailboxes.c.user))]


def put(db: Connection, mailbox: Mailbox) -> None:
    remove(db, mailbox.user)
    db.execute(insert(mailboxes), asdict(mailbox))


def change(db: Connection, mailbox: Mailbox, **columns: object) -> bool:
    """Return False if the mailbox has been removed or replaced meanwhile."""
    same = update(mailboxes).where(mailboxes.c.key == mailbox.key)
    return db.execute(same.values(columns)).rowcount > 0


def remove(db: Connection, user: str) -> None:
    db.execute(delete(mailboxes).where(mailboxes.c.user == user))


def restore_passwords(db: Connection, before: Iterable[Mailbox]) -> None:
    """Give the mailboxes of a backup, which has no passwords, those that the install had."""
    for known in before:
        if (restored := find(db, known.user)) and restored.has_login_of(known):
            change(db, restored, password=known.password)
