"""What an API key may do."""

from enum import StrEnum


class Scope(StrEnum):
    ARTICLES = "articles"  # add, update and remove articles
    EVENTS = "events"  # report events
    RECOMMEND = "recommend"  # ask for ranked lists
    USERS = "users"  # read, export and erase a user's data
    EXPERIMENTS = "experiments"  # start, stop and delete experiments
    RESULTS = "results"  # list experiments and see their results
    METRICS = "metrics"
    PRIVATE = "private"  # with `recommend` or `users`: see readers' feeds, imports and interests


DEFAULT_SCOPES = tuple(scope for scope in Scope if scope != Scope.PRIVATE)
