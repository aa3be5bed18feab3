"""The command that ranks a stream against a folder of documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from mynews.cli.options import At, Json, Paper, Size, settings
from mynews.cli.output import count, fail_if_any, plain, print_items, print_json, say, warn
from mynews.domain.filtering import FilterQuery, Method


def filter_stream(
    stream: Annotated[
        list[Path], typer.Argument(help="Saved feeds, article files, Reuters files, or folders.")
    ],
    context: Annotated[
        list[Path],
        typer.Option(help="Text, Markdown, HTML or article files, or a folder. May be repeated."),
    ],
    method: Annotated[Method, typer.Option(help="Ours, or one of the paper's.")] = Method.DEFAULT,
    size: Size = 20,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN=N", help="Weigh context documents, as in 'drafts/*=3'."),
    ] = None,
    state: Annotated[
        Path | None, typer.Option(help="A file that remembers what earlier runs covered.")
    ] = None,
    picture: Annotated[
        Path | None, typer.Option("--map", help="Draw the map to this .svg, .png or .pdf file.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The cosine that an article must pass.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, help="The length of the paper's Filtering list (500).")
    ] = None,
    paper: Paper = False,
    at: At = None,
    json: Json = False,
) -> None:
    """Find what is relevant to your documents, and new."""
    from mynews.filtering.drawing import check_picture_name
    from mynews.service.filtering import Covered, draw_map, filter_articles
    from mynews.service.records import item_record
    from mynews.sources.context import read_context, read_stream

    weights = _weights(weight or [])
    if picture:
        check_picture_name(picture)
    covered = Covered.load(state) if state else Covered()
    documents, news = read_context(context), read_stream(stream)
    if skipped := documents.skipped:
        files = count(len(skipped), "file")
        warn(plain(f"Skipped {files} with no text that we can read, such as {skipped[0]}."))

    query = FilterQuery(size, method, paper, threshold, depth)
    result = filter_articles(
        news.articles,
        documents.articles,
        query,
        weights=weights,
        covered=covered,
        at=at,
        settings=settings(),
    )
    if picture:
        draw_map(result.units, picture)
    if json:
        print_json({"items": [item_record(item) for item in result.items]})
    elif result.items:
        print_items(result.items)
    else:
        say(f"Nothing relevant and new among {count(len(news.articles), 'article')}.")
    # Only now, so that nothing counts as covered unless it was delivered.
    if state:
        covered.save(state)
    fail_if_any([str(problem) for problem in documents.problems + news.problems])


def _weights(options: Sequence[str]) -> dict[str, float]:
    try:
        return {pattern: float(n) for pattern, n in (each.rsplit("=", 1) for each in options)}
    except ValueError:
        raise typer.BadParameter("write it as in 'drafts/*=3'", param_hint="--weight") from None
