"""Experiments, which split users between rankers."""

from datetime import datetime
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from mynews import limits
from mynews.api.access import require_scope
from mynews.api.requests import Body, JsonRequest, Name
from mynews.api.responses import json_response
from mynews.api.schemas import json_body
from mynews.domain.experiments import NAME_PATTERN, PlannedVariant, Variant
from mynews.domain.scopes import Scope
from mynews.routing import CurrentInstall
from mynews.service.experiments import analysis, lifecycle, results
from mynews.service.experiments.results import experiment_record, results_record

router = APIRouter(prefix="/experiments", tags=["Experiments"])
MANAGING, READING = require_scope(Scope.EXPERIMENTS), require_scope(Scope.RESULTS)


class NewVariant(JsonRequest, extra="forbid"):
    ranker: Name
    share: float | None = Field(None, gt=0, description="Relative. Give all, or none.")
    name: Name | None = Field(None, description="By default, the ranker's.")


class NewExperiment(JsonRequest, extra="forbid"):
    name: str = Field(json_schema_extra={"pattern": NAME_PATTERN})
    variants: list[NewVariant] = Field(
        min_length=2, max_length=limits.VARIANTS, description="The first is the control."
    )

    @classmethod
    def openapi(cls) -> dict[str, Any]:
        """With the variant's schema in place, since a body cannot hold definitions of its own."""
        schema = cls.model_json_schema()
        schema["properties"]["variants"]["items"] = schema.pop("$defs")["NewVariant"]
        return json_body(schema)


class Experiment(BaseModel):
    name: str
    variants: list[Variant] = Field(description="The control first. The shares add up to 1.")
    started: datetime
    stopped: datetime | None


class ExperimentList(BaseModel):
    items: list[Experiment]


class ExperimentResults(Experiment):
    status: analysis.Status
    winner: str | None = Field(description="The variant that is better than every other.")
    sample_ratio: analysis.SampleRatio
    overall: list[analysis.VariantResult]
    placements: list[analysis.PlacementResult] = Field(description="Those with most users first.")


@router.post(
    "", dependencies=MANAGING, response_model=Experiment, openapi_extra=NewExperiment.openapi()
)
def start_experiment(body: Body, install: CurrentInstall) -> Response:
    """Split users between rankers, from the next request on. One experiment runs at a time."""
    given = NewExperiment.read(body)
    variants = [PlannedVariant(**each.model_dump()) for each in given.variants]
    return json_response(experiment_record(lifecycle.start(install, given.name, variants)))


@router.get("", dependencies=READING, response_model=ExperimentList)
def list_experiments(install: CurrentInstall) -> Response:
    """Every experiment, the latest first."""
    return json_response({"items": list(map(experiment_record, lifecycle.listing(install)))})


@router.get("/{name}", dependencies=READING, response_model=ExperimentResults)
def experiment_results(name: str, install: CurrentInstall) -> Response:
    """Click-through by variant and placement. Its intervals hold however often it is asked for."""
    return json_response(results_record(*results.of(install, name)))


@router.post("/{name}/stop", dependencies=MANAGING, response_model=Experiment)
def stop_experiment(name: str, install: CurrentInstall) -> Response:
    """Give everyone the default ranker again. The results are kept."""
    return json_response(experiment_record(lifecycle.stop(install, name)))


@router.delete("/{name}", dependencies=MANAGING, status_code=HTTPStatus.NO_CONTENT)
def delete_experiment(name: str, install: CurrentInstall) -> None:
    """Remove a stopped experiment and its results."""
    lifecycle.delete(install, name)
