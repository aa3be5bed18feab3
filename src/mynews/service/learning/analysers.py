"""The analyser that the settings call for."""

from mynews.engine.stories.analyser import Analyser
from mynews.settings import Settings
from mynews.sources.models.encoders import load_encoder
from mynews.sources.models.taxonomy import load_taxonomy


def load_analyser(settings: Settings) -> Analyser:
    return Analyser(load_encoder(settings.encoder), load_taxonomy(settings.taxonomy))
