"""Choosing the ranker of a publisher's list. It stores nothing."""

import secrets
from dataclasses import dataclass, field

from mynews.service.install import Install
from mynews.service.rankers import available_rankers
from mynews.store import accounts, experiments


@dataclass(frozen=True, slots=True)
class Assignment:
    ranker: str = "default"
    request_id: str = field(default_factory=lambda: secrets.token_hex(12))
    experiment: str | None = None
    variant: str | None = None


def assign(install: Install, user: str, ranker: str | None) -> Assignment:
    """A list that names its `ranker`, or is for an account, is in no experiment."""
    if ranker is not None:
        return Assignment(ranker)
    with install.database.read() as db:
        experiment = experiments.running(db)
        if experiment is None or accounts.has_account(db, user):
            return Assignment()
    variant = experiment.variants[experiment.variant_of(user)]
    if variant.ranker not in available_rankers(install.own_rankers):
        return Assignment()  # its package was uninstalled, and the site still needs a list
    request_id = experiment.new_request_id(user)
    return Assignment(variant.ranker, request_id, experiment.name, variant.name)
