"""Checking mailboxes. Each message is stored in one transaction with the place reached."""

import asyncio
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime

from mynews import limits
from mynews.errors import InputError, LimitError, NotFoundError, SetupError
from mynews.service.install import Install
from mynews.service.intake import schedule, senders
from mynews.service.intake.ingest import IngestResult
from mynews.sources.mail import imap, messages
from mynews.sources.mail.connections import MailError
from mynews.sources.mail.messages import Issue
from mynews.sources.parser_pool import in_worker
from mynews.store import mailboxes
from mynews.store.mailboxes import Mailbox

INTERVAL = schedule.SHORTEST_INTERVAL
LONGEST_WAIT = 4 * INTERVAL
BATCH = 200
"""Messages read in one check. Of a folder that is read afresh, only so many of the newest are."""
SKIPPED_KEPT = 10


def check_due(
    install: Install, at: datetime, totals: IngestResult | None = None, *, every: bool = False
) -> None:
    """Check the mailboxes that are due, or all, and count what they bring in `totals`."""
    with install.database.read() as db:
        connected = mailboxes.every(db)
    for mailbox in connected:
        # A longer wait was set by a clock that was ahead.
        if every or not 0 < mailbox.due - at.timestamp() <= 2 * LONGEST_WAIT:
            _Check(install, mailbox, at, totals or IngestResult()).run()


def check_now(install: Install, user: str, at: datetime) -> IngestResult:
    with install.database.read() as db:
        if not (mailbox := mailboxes.find(db, user)):
            raise NotFoundError("No mailbox is connected.")
    _Check(install, mailbox, at, totals := IngestResult()).run()
    return totals


def examined(install: Install, mailbox: Mailbox) -> AbstractContextManager[imap.Folder]:
    if not mailbox.password:
        raise MailError("Backups hold no mail passwords. Type it again in Settings.")
    return imap.examined(mailbox.server, mailbox.folder, install.settings.fetch_allow)


class _Check:
    def __init__(
        self, install: Install, mailbox: Mailbox, at: datetime, totals: IngestResult
    ) -> None:
        self._install, self._mailbox, self._at, self._totals = install, mailbox, at, totals
        self._fetching = 0
        """The UID of the message that is on its way."""

    def run(self) -> None:
        now = self._at.timestamp()
        with self._install.database.write() as db:
            # Otherwise another process is checking it.
            if mailboxes.find(db, self._mailbox.user) != self._mailbox:
                return
            mailboxes.change(db, self._mailbox, due=now + INTERVAL)
        try:
            with examined(self._install, self._mailbox) as folder:
                has_more = self._read(folder)
        except (MailError, SetupError) as error:
            self._fail(str(error))
        else:
            due = now if has_more else now + INTERVAL
            self._save(due=due, succeeded=now, failures=0, failed_uid=0, problem="")

    def _read(self, folder: imap.Folder) -> bool:
        """Read a batch of new messages, and return whether there are more."""
        afresh = folder.validity != self._mailbox.validity
        sizes = folder.sizes(after=0 if afresh else self._mailbox.last_uid)
        uids = list(sizes)[-BATCH:] if afresh else list(sizes)
        if afresh:
            self._save(validity=folder.validity, last_uid=min(uids, default=1) - 1, failed_uid=0)
        return all(self._take(folder, u, sizes[u]) for u in uids[:BATCH]) and len(uids) > BATCH

    def _take(self, folder: imap.Folder, uid: int, size: int) -> bool:
        """Store or skip one message. Return False if the mailbox is no longer wanted."""
        too_large = size > limits.MESSAGE_BYTES
        self._fetching = uid
        data = folder.message(uid, messages.HEADER_BYTES if too_large else limits.MESSAGE_BYTES)
        self._fetching = 0
        try:
            if too_large:
                limit = limits.MESSAGE_BYTES // limits.MEGABYTE
                raise LimitError(f"it is larger than the limit of {limit} MB")
            issue = asyncio.run(in_worker(messages.read_issue, data)) if data else None
        except InputError as error:
            return self._skip(uid, f"{messages.describe(data or b'')}: {error}.")
        return self._store(uid, issue)

    def _store(self, uid: int, issue: Issue | None) -> bool:
        with self._install.database.write() as db:
            if not mailboxes.change(db, self._mailbox, last_uid=uid):
                return False
            if issue and (merged := senders.store_issue(db, self._mailbox.user, issue, self._at)):
                self._totals.count(merged.new, merged.changed)
        return True

    def _skip(self, uid: int, cause: str) -> bool:
        self._totals.problems.append(cause)
        skipped = list(dict.fromkeys([cause, *self._mailbox.skipped]))[:SKIPPED_KEPT]
        self._mailbox = replace(self._mailbox, skipped=skipped)
        return self._save(last_uid=uid, skipped=skipped)

    def _fail(self, problem: str) -> None:
        self._totals.problems.append(f"{self._mailbox.host}: {problem}")
        uid, failures = self._fetching, self._mailbox.failures + 1
        if uid and uid == self._mailbox.failed_uid:
            self._skip(uid, f"The message with UID {uid}: the server twice failed to hand it over.")
        due = self._at.timestamp() + min(schedule.back_off(failures), LONGEST_WAIT)
        self._save(due=due, failures=failures, failed_uid=uid, problem=problem)

    def _save(self, **columns: object) -> bool:
        with self._install.database.write() as db:
            return mailboxes.change(db, self._mailbox, **columns)
