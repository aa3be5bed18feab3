"""Running imports: one at a time for each reader, with progress that every replica can see.

A job writes only while the reader's row in `import_jobs` holds its lease. Erasing the reader
deletes that row, so the job stops and stores nothing, even for a new account of the same name.

A background import runs in a thread or, if it is large, in a process, since a busy thread slows
every page. Both are daemons and end with the server. That is safe because each step is a
transaction, and importing again adds only what is missing.
"""

import logging
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field

from sqlalchemy import Connection

from mynews.errors import AccessError, InputError, MyNewsError
from mynews.service.install import Install
from mynews.service.intake.workers import init_worker
from mynews.service.progress import Progress, silent
from mynews.settings import Settings
from mynews.store import accounts, import_jobs
from mynews.store.import_jobs import JobRow

WAIT_SECONDS = 2
"""A small import ends within this time, so its reader sees the result and no progress page."""

_READER_DELETED = "The import has stopped, because its reader has been deleted."
_INTERRUPTED = (
    "The import was cut short, perhaps by a restart. Run it again to finish it:"
    " nothing will be added twice."
)
_INTERNAL_ERROR = "This is a fault in MyNews. The server's log has the details."

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class ImportResult:
    """Counts of what was new."""

    feeds: int = 0
    stars: int = 0
    reads: int = 0
    problems: list[str] = field(default_factory=list)
    """One message for each feed or item that could not be used."""
    notes: list[str] = field(default_factory=list)
    """Messages about valid items that were left out, or stored in another form."""


@dataclass(frozen=True, slots=True)
class ImportStatus:
    done: int
    total: int
    """Feeds and articles to store. It is 0 while they are being read, and `done` counts those."""
    imported: ImportResult | None = None
    error: str = ""

    @property
    def running(self) -> bool:
        return self.imported is None and not self.error


class ImportJob:
    """One running import. It must store everything through `write`, which checks its lease."""

    def __init__(
        self, install: Install, user: str, lease: str, progress: Progress = silent
    ) -> None:
        self.user = user
        self.lease = lease
        self.install = install
        self._progress = progress

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A write transaction, or an `AccessError` if the reader has been erased."""
        with self.install.database.write() as db:
            row = import_jobs.find(db, self.user)
            if row is None or row.lease != self.lease:
                raise AccessError(_READER_DELETED)
            yield db

    def advance(self, done: int, total: int = 0) -> None:
        with self.write() as db:
            import_jobs.change(db, self.lease, done=done, total=total)
        if total:
            self._progress("Importing", done, total)

    def run(self, task: "ImportTask") -> ImportResult:
        """Run the task, and store its result or error."""
        with self.recording_errors():
            imported = task(self)
            with self.write() as db:
                import_jobs.change(db, self.lease, outcome=asdict(imported))
        return imported

    @contextmanager
    def recording_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, MyNewsError) else _INTERNAL_ERROR
            with self.install.database.write() as db:
                import_jobs.change(db, self.lease, outcome={"error": cause})
            raise


ImportTask = Callable[[ImportJob], ImportResult]


def run(install: Install, user: str, task: ImportTask, progress: Progress = silent) -> ImportResult:
    """Run an import in this thread."""
    with claim(install, user) as lease:
        return ImportJob(install, user, lease, progress).run(task)


@contextmanager
def claim(install: Install, user: str, *, needs_account: bool = False) -> Iterator[str]:
    """Yield the lease for a new import, or raise if the reader already has one running."""
    with install.leases.hold("import") as lease:
        with install.database.write() as db:
            if needs_account and not accounts.find(db, user):
                raise AccessError(_READER_DELETED)
            last = import_jobs.find(db, user)
            if last and last.outcome is None and last.lease in install.leases.held(db):
                raise InputError(
                    "Your last import is still running. Start this one when it has finished."
                )
            import_jobs.put(db, JobRow(user, lease))
        yield lease


def status(install: Install, user: str) -> ImportStatus | None:
    """The status of the reader's latest import, if there has been one."""
    with install.database.read() as db:
        before = import_jobs.find(db, user)
        held = install.leases.held(db)
        # A job may end, or another begin, while the leases are read.
        row = import_jobs.find(db, user)
    if row is None:
        return None
    if row.outcome is None:
        expired = before is not None and before.lease == row.lease and row.lease not in held
        return ImportStatus(row.done, row.total, error=_INTERRUPTED if expired else "")
    if "error" in row.outcome:
        return ImportStatus(row.done, row.total, error=row.outcome["error"])
    return ImportStatus(row.done, row.total, ImportResult(**row.outcome))


def start(install: Install, user: str, task: ImportTask, is_large: Callable[[], bool]) -> None:
    """Start an account's import, and return when it ends or after `WAIT_SECONDS`."""
    claimed = ExitStack()
    job = ImportJob(install, user, claimed.enter_context(claim(install, user, needs_account=True)))

    def supervise() -> None:
        with claimed, _logging_unexpected_errors():
            with job.recording_errors():
                if is_large():
                    _run_in_process(install.settings, job, task)
                    return
            job.run(task)

    thread = threading.Thread(target=supervise, daemon=True)
    thread.start()
    thread.join(WAIT_SECONDS)


def _run_in_process(settings: Settings, job: ImportJob, task: ImportTask) -> None:
    # The arguments, which may hold a token, go through a pipe and not the command line.
    arguments = (settings, job.user, job.lease, task)
    process = multiprocessing.get_context("spawn").Process(
        target=_process_main, args=arguments, daemon=True
    )
    process.start()
    process.join()


def _process_main(settings: Settings, user: str, lease: str, task: ImportTask) -> None:
    init_worker()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with _logging_unexpected_errors(), Install(settings) as install:
        install.database.low_priority = True
        ImportJob(install, user, lease).run(task)


def _exit_with_parent() -> None:
    """Exit when the server does, since a killed server cannot stop its children."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


@contextmanager
def _logging_unexpected_errors() -> Iterator[None]:
    """A `MyNewsError` is for the reader and may name their files and feeds, so it is not logged."""
    try:
        with suppress(MyNewsError):
            yield
    except Exception:
        logger.exception("An import failed")
