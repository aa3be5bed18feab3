"""The settings of each stage of ranking.

Cosines are between calibrated vectors (see `text/encoder.py`), so they hold for any encoder.
"""

from dataclasses import dataclass, field

from mynews.domain.times import DAY, HOUR, Seconds


@dataclass(frozen=True, slots=True)
class CandidateConfig:
    per_slot: int = 10
    """With fewer live candidates than this for each slot, more are loaded from the archive."""
    pinned_for: Seconds = 3 * DAY
    """How long an article that matches an "always" rule comes first."""
    shortlist: int = 200
    """The least number of candidates that get the costly features."""
    stories_per_slot: int = 6
    """The same, for a list that has one report of each story."""
    shortlist_breadth: int = 10
    """The best story of this many sources, sections and categories joins the shortlist."""
    related_score: float = 0.3
    """The least score of a related article."""
    read_next_text: float = 1.0
    """The log odds that read-next adds for each unit of that score."""
    trending_users: int = 3
    """Trending counts reads from this many users on. With two, each would see the other's."""


@dataclass(frozen=True, slots=True)
class ModelConfig:
    subject_scale: float = 0.95
    """The length of an article's subject weights, beside 1 for its meaning."""
    label_weights: tuple[tuple[str, float], ...] = (
        ("sources", 0.05),
        ("url_sections", 0.08),
        ("categories", 0.08),
        ("formats", 0.2),
    )
    """What sharing each label adds to the kernel."""
    ridge: float = 1.8
    skip_weight: float = 0.5
    """Beside 1 for a read. People skip some of what they like."""
    sought_target: float = 1.5
    """Beside 1 for a read from a list, where some things are opened only for being there."""
    half_life: float = 50
    lasting_share: float = 0.5
    """An example's influence falls to this share, with a half-life counted in later examples and
    not in days, so that time away erases nothing."""
    typed_target: float = 2.0
    typed_weight: float = 4.0
    typed_neighbours: int = 6
    typed_neighbour_similarity: float = 0.36
    """This many articles nearest to a typed interest count as reads, if they are this near."""


@dataclass(frozen=True, slots=True)
class InterestConfig:
    unrelated_cosine: float = 0.15
    on_subject_cosine: float = 0.35
    """Membership of an interest rises from 0 to 1 between these."""
    event_margin: float = 0.25
    """Added to both for a node beneath an interest, which is narrower."""
    stance_membership: float = 0.7
    """A mute, or a boost that overrides one, applies from this membership."""
    uptake_half_life: float = 7
    uptake_prior: float = 0.4
    uptake_smoothing: float = 2.0
    """An interest's uptake is the share of its latest examples that were reads. The half-life is in
    its own examples, and it starts from the prior with the weight of this many."""
    centring: float = 0.7
    """The share of an interest's likeness to the mean article that is removed from it."""
    typed_anchor: float = 1.0
    """The weight of a typed interest's own words, beside 1 for its reads."""


@dataclass(frozen=True, slots=True)
class EditionConfig:
    chances: int = 3
    shortest_wait: Seconds = 1.5 * DAY
    longest_wait: Seconds = 14 * DAY
    """An article is stale once this many editions have passed it over, within these ages."""
    stale_share: float = 0.4
    """Stale articles fill an edition only up to this share of its size."""

    same_story_cosine: float = 0.76
    same_story_gap: Seconds = 7 * DAY
    """A report this near to one that was read or shown repeats it, even in another story."""
    retold_cosine: float = 0.6
    retold_gap: Seconds = 1.5 * DAY
    """The same within a thread. Neither applies to a thread that the user follows."""
    per_thread: int = 2
    per_followed: int = 6
    """The most stories of one thread, and of one that the user follows."""

    format_reads: float = 2
    """The reads of a format, such as live pages, that show that the user wants it."""
    language_reads: int = 20
    language_share: float = 0.25
    """Before this many reads, a language is in if it has this share of the commonest's articles."""

    top_story_share: float = 0.2
    top_story_chances: int = 2
    top_story_sources: int = 3
    top_story_breadth: float = 3.5
    thread_source_weight: float = 0.25
    """A story's breadth is its sources, plus this for each other source of its thread."""
    reads_to_explore: int = 5
    explored: int = 20
    explored_cosine: float = 0.25
    """Exploration picks the least known of this many runners-up that are no nearer an interest."""

    skips_to_shorten: int = 20
    least_prediction: float = 0.1
    least_interest: float = 0.3
    """After this many skips, a story must reach one of these, or its slot is left empty."""


@dataclass(frozen=True, slots=True)
class LeadConfig:
    """A report's merit as a lead. Being `delay` behind its story's latest report costs log 2."""

    delay: Seconds = 6 * HOUR
    typicality: float = 8.0
    """For each unit of its mean cosine to the story's reports."""
    source: float = 0.25
    """For the log of the user's reads of its source."""
    bare: float = 1.2
    full_summary: int = 100
    """The cost of having no summary, which falls to nothing at this many characters."""
    preview: float = 2.0
    format: float = 10.0
    """The costs of a headline that looks ahead, and of being a live page, a clip or the like."""


@dataclass(frozen=True, slots=True)
class SectionConfig:
    """What a story needs to stand under an interest's name, by the kind of name."""

    typed_cosine: float = 0.27
    subject_weight: float = 0.35
    cosine: float = 0.4
    reads: int = 3
    """An interest that was not typed needs this many, since fewer often give it the wrong name."""


@dataclass(frozen=True, slots=True)
class FeatureConfig:
    unrelated_cosine: float = 0.2
    """A dislike lowers the articles that are closer to it than this."""
    density_sharpness: float = 10.0
    density_cosine_cap: float = 0.6
    """So that near copies of one read do not dominate."""
    density_smoothing: float = 3.0
    trusted_reads: float = 3
    """The reads in about a week from which what the crowd says of an article counts in full."""
    neighbour_half_life: float = 10
    """In reads."""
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
    least_gap: Seconds = 10.0
    """Once the head start is over, examples are on average at least this far apart."""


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
    """The first three are what each pick multiplies the worth of similar candidates by."""

    interest: float = 0.97
    """For an article on the same part of the context map, and in proportion for one near it."""
    source: float = 0.97
    similarity: float = 0.7
    """For a cosine of 1 to the nearest pick, and in proportion for less."""
    fatigue: float = 0.5
    """How much of the damping by earlier impressions carries into this list."""
    dealing: float = 0.3
    energy_power: float = 0.3
    convexity: float = 1.3
    """An interest's quota of slots is in proportion to its energy, to `energy_power`. A pick adds
    `dealing` over that quota to the interest's cost, times `convexity` for each earlier pick
    in a list of twenty."""
    rank_offset: int = 5
    """Added to every rank, since first and second place differ by less than a factor of two."""
    cold_start: float = 0.7
    """For a user who has read nothing: the factor for a pick's source, and for its section."""


@dataclass(frozen=True, slots=True)
class ExplainConfig:
    least_contribution: float = 0.1
    """In log odds. A theme that adds less to a score is not given as its reason."""
    typed_cosine: float = 0.52
    related_cosine: float = 0.3
    """How near an article must be to a typed interest to match it, and to be related to it."""
    close_cosine: float = 0.6
    similar_cosine: float = 0.38
    loose_cosine: float = 0.25
    """How near it must be to a read for that to be its reason above all others, to be its reason
    without a hedge, and to be its reason at all."""
    often: int = 3
    """The reads of a source that it takes to give them as a reason."""
    answered_articles: int = 5_000
    """An edition keeps why it left out each of this many of the latest articles."""


@dataclass(frozen=True, slots=True)
class RankingConfig:
    candidates: CandidateConfig = field(default_factory=CandidateConfig)
    model: ModelConfig = field(default_factory=ModelConfig)
    interests: InterestConfig = field(default_factory=InterestConfig)
    edition: EditionConfig = field(default_factory=EditionConfig)
    leads: LeadConfig = field(default_factory=LeadConfig)
    sections: SectionConfig = field(default_factory=SectionConfig)
    features: FeatureConfig = field(default_factory=FeatureConfig)
    training: TrainingConfig = field(default_factory=TrainingConfig)
    folding: FoldingConfig = field(default_factory=FoldingConfig)
    diversity: DiversityConfig = field(default_factory=DiversityConfig)
    explain: ExplainConfig = field(default_factory=ExplainConfig)
