"""The settings of each stage of ranking.

Cosines are between calibrated vectors (see `text/encoder.py`), so they hold for any encoder.
"""

from dataclasses import dataclass, field

from mynews.domain.times import DAY, HOUR, Seconds


@dataclass(frozen=True, slots=True)
class CandidateConfig:
    per_slot: int = 10
    """With fewer live candidates than this for each slot, more are loaded from the archive."""
    muted_membership: float = 0.7
    """An article that belongs this far to a muted interest is left out."""
    pinned_for: Seconds = 3 * DAY
    """How long an article that matches an "always" rule comes first."""
    shortlist: int = 200
    """The least number of candidates that get the costly features."""
    shortlist_breadth: int = 20
    """The best story of this many sources, sections and categories joins the shortlist."""
    related_score: float = 0.3
    """The least score of a related article."""
    trending_users: int = 3
    """Trending counts reads from this many users on. With two, each would see the other's."""


@dataclass(frozen=True, slots=True)
class FeatureConfig:
    long_half_life: float = 100
    medium_half_life: float = 10
    short_half_life: float = 4
    """Half-lives of a user's reads. They count reads and not days, so time away erases nothing."""

    unrelated_cosine: float = 0.2
    on_subject_cosine: float = 0.45
    """Membership of an interest rises from 0 to 1 between these."""

    density_sharpness: float = 10.0
    density_cosine_cap: float = 0.6
    """A closer article is a repeat, and no better a match."""
    density_smoothing: float = 3.0
    lift_smoothing: float = 1.0
    uptake_smoothing: float = 0.5
    """Reads added to both sides of each feature's ratio."""
    uptake_decay: float = 0.35
    """What each list that was read from multiplies the evidence of earlier ones by."""

    click_window: int = 30_000
    """Co-reading searches this many of the latest reads."""
    anchors: int = 4
    paths_per_anchor: int = 100
    """Co-reading follows this many other users' paths from each of the user's last reads."""
    step_weights: tuple[float, ...] = (1.0, 0.6, 0.4, 0.5, 0.3, 0.2)
    """For each step forward from an anchor, and then for as many back."""


@dataclass(frozen=True, slots=True)
class TrainingConfig:
    pool: int = 250
    negatives: int = 64
    """A read without an impression is compared with the `pool` latest articles and as many random
    ones, which are then cut to the ranker's `negatives` best and as many random ones."""

    head_start: int = 500
    events_per_example: int = 64
    idle_per_example: Seconds = 600.0
    most_credit: float = 20.0
    """The `TrainingBudget` earns one example for each of the first `head_start` events, falling to
    one in `events_per_example`, and one for each `idle_per_example` without any."""


@dataclass(frozen=True, slots=True)
class FoldingConfig:
    most_folded: int = 30
    same_development: Seconds = 6 * HOUR
    """Outlets report one development within about this long of each other."""
    rewording_cosine: float = 0.8
    """A report this close to one that was read is no update, unless it comes much later."""
    slots_per_update: int = 5
    """Follow-ups score very well, so without a limit they would crowd out new stories."""


@dataclass(frozen=True, slots=True)
class DiversityConfig:
    """The first four are what each pick multiplies the worth of similar candidates by."""

    interest: float = 0.85
    """For an article on the same part of the context map, and in proportion for one near it."""
    source: float = 0.75
    section: float = 0.95
    similarity: float = 0.3
    """For a cosine of 1 to the nearest pick, and in proportion for less."""
    fatigue: float = 0.5
    """How much of the damping by earlier impressions carries into this list."""
    explore_every: int = 5
    """Every so many slots, one goes to the section with fewest picks so far. 0 is never."""
    rank_offset: int = 5
    """Added to every rank, since first and second place differ by less than a factor of two."""
    cold_start_power: int = 7
    """For a user with no reads, `section` is raised to this power."""


@dataclass(frozen=True, slots=True)
class ExplainConfig:
    least_contribution: float = 0.1
    """In log odds. A theme that adds less to a score is not given as its reason."""
    similar_cosine: float = 0.45
    """The least cosine to a read that is named as the reason."""
    often: int = 3
    """The reads that it takes to say "You often read"."""
    seldom: int = 3
    """The most articles of a source that "seldom posts"."""


@dataclass(frozen=True, slots=True)
class RankingConfig:
    candidates: CandidateConfig = field(default_factory=CandidateConfig)
    features: FeatureConfig = field(default_factory=FeatureConfig)
    training: TrainingConfig = field(default_factory=TrainingConfig)
    folding: FoldingConfig = field(default_factory=FoldingConfig)
    diversity: DiversityConfig = field(default_factory=DiversityConfig)
    explain: ExplainConfig = field(default_factory=ExplainConfig)
