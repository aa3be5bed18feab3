"""The weights of the evidence, in log odds. `python -m benchmarks.story_weights` fits them."""

from typing import NamedTuple

from mynews.engine.stories.evidence import Evidence


class Model(NamedTuple):
    """For one kind of vector."""

    story: Evidence[float]
    thread: Evidence[float]
    least_cosine: float
    """An article that has no neighbour this near is compared no further. Repeats lower it."""
    alike_cosine: float
    """Groups this near may be merged, and a report this near a new one is reviewed."""


WITH_ENCODER = Model(
    story=Evidence(
        bias=-6.84,
        cosine=3.07,
        distinct_cosine=7.05,
        headlines=3.88,
        distinct_words=0.3,
        rarest_word=0.55,
        one_word=-1.15,
        time_apart=-0.22,
        least_time_apart=-1.02,
        same_source_words=-3.08,
        both_formatted=-1.1,
        lengths=-0.52,
        reports=-0.18,
    ),
    thread=Evidence(
        bias=-11.4,
        cosine=-1.72,
        distinct_cosine=12.33,
        headlines=3.94,
        distinct_words=0.34,
        rarest_word=1.1,
        one_word=-0.76,
        time_apart=0.21,
        least_time_apart=-0.76,
        same_source_words=-1.27,
        both_formatted=-3.21,
        lengths=-0.31,
        reports=1.67,
    ),
    least_cosine=0.33,
    alike_cosine=0.65,
)
WORDS_ONLY = Model(
    story=Evidence(
        bias=-7.78,
        cosine=-0.87,
        distinct_cosine=5.1,
        headlines=7.03,
        distinct_words=0.73,
        rarest_word=0.97,
        one_word=-1.93,
        time_apart=0.19,
        least_time_apart=-1.45,
        same_source_words=-2.57,
        both_formatted=-1.2,
        lengths=-0.55,
        reports=0.11,
    ),
    thread=Evidence(
        bias=-10.14,
        cosine=-4.86,
        distinct_cosine=10.16,
        headlines=6.24,
        distinct_words=1.01,
        rarest_word=1.14,
        one_word=-1.15,
        time_apart=0.2,
        least_time_apart=-0.81,
        same_source_words=0.49,
        both_formatted=-3.67,
        lengths=-0.34,
        reports=2.06,
    ),
    least_cosine=0.15,
    alike_cosine=0.25,
)
