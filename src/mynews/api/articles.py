"""Looking up one article."""

from fastapi import APIRouter, Response

from mynews.api.access import require_scope
from mynews.api.requests import PathName
from mynews.api.responses import json_response
from mynews.api.schemas import StoredArticle
from mynews.domain.scopes import Scope
from mynews.routing import CurrentInstall
from mynews.service import articles
from mynews.service.records import article_record

router = APIRouter(tags=["Articles and events"], dependencies=require_scope(Scope.RECOMMEND))


@router.get("/articles/{id:name}", response_model=StoredArticle)
def article(id: PathName, install: CurrentInstall) -> Response:
    """One posted or ingested article. One that is hidden or not yet published is not found."""
    return json_response(article_record(articles.article(install, None, id)))
