"""Who may see the pages of results: whoever has shown a key with the scope `results`.

The browser is given a pass that is signed with the key. It opens those pages and nothing else,
does not reveal the key, and ends when the key is revoked.
"""

from datetime import datetime, timedelta

from mynews.domain.scopes import Scope
from mynews.errors import AccessError
from mynews.service.install import Install
from mynews.service.people import keys, signatures

PASS_LIFETIME = timedelta(days=30)


def issue_pass(install: Install, key: str, at: datetime) -> str:
    if Scope.RESULTS not in keys.scopes_of(install, key):
        raise AccessError(f"The key lacks the scope '{Scope.RESULTS}'.")
    expires = str(int((at + PASS_LIFETIME).timestamp()))
    return f"{expires}.{signatures.sign(key, _subject(expires))}"


def is_valid(install: Install, given: str, at: datetime) -> bool:
    expires, _, signature = given.partition(".")
    key = signatures.signing_token(install, signature, _subject(expires))
    # The holder of any token can sign, so the scope and the form of the time are checked too.
    if key is None or Scope.RESULTS not in key.scopes or not expires.isdecimal():
        return False
    return at.timestamp() < float(expires)


def _subject(expires: str) -> str:
    return f"results until {expires}"
