"""The reader's interest profile, and the controls that steer it."""

from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Response, UploadFile

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Interest, Stance
from mynews.service import articles, recommend
from mynews.service.reading import descriptions, preferences, rules, steering
from mynews.sources.strings import one_line
from mynews.web.notices import Back
from mynews.web.reader import Reader

READS_SHOWN = 5
HERE = "/interests"

_NOTICES = {
    "boost": "Boosted. Your next edition will have more of it.",
    "mute": "Muted. It will stay out of your editions.",
    "reset": "Neither boosted nor muted.",
    "forget": "Forgotten.",
}
_UNDO_VERBS = {Stance.NEUTRAL: "reset", Stance.BOOSTED: "boost", Stance.MUTED: "mute"}

router = APIRouter()


@router.get("/interests")
def show(reader: Reader) -> Response:
    install, user = reader.install, reader.name
    root = recommend.profile(install, user, reader.now)
    reads_of = {node.id: _reads_under(node) for node in root.walk()}
    shown = {id for ids in reads_of.values() for id in ids[:READS_SHOWN]}
    return reader.page(
        "interests",
        root=root,
        reads_of=reads_of,
        reads_shown=READS_SHOWN,
        articles=articles.find(install, user, list(shown)),
        units=steering.context_map(install, user, reader.now),
        categories=steering.categories(install),
        rules=rules.of(install, user),
        rankers=preferences.rankers(install),
    )


@router.post("/interests/steer")
def steer(
    reader: Reader,
    id: Annotated[str, Form()],
    verb: Annotated[Literal["boost", "mute", "reset", "forget"], Form()],
    back: Back = HERE,
) -> Response:
    nodes = recommend.profile(reader.install, reader.name, reader.now).walk()
    was = next((node.stance for node in nodes if node.id == id), Stance.NEUTRAL)
    steering.steer(reader.install, reader.name, id, ActionType(verb), reader.now)
    if verb == "forget":
        return reader.notify(back, _NOTICES[verb])
    return reader.notify(
        back, _NOTICES[verb], action="/interests/steer", id=id, verb=_UNDO_VERBS[was]
    )


@router.post("/interests/describe")
def describe(reader: Reader, sentence: Annotated[str, Form()]) -> Response:
    descriptions.describe(reader.install, reader.name, sentence, reader.now)
    return reader.notify(HERE, "Interest added.")


@router.post("/interests/documents")
def describe_by_documents(
    reader: Reader, name: Annotated[str, Form()], documents: Annotated[list[UploadFile], File()]
) -> Response:
    files = [(document.filename or "", document.file.read()) for document in documents]
    descriptions.describe_by_documents(reader.install, reader.name, name, files, reader.now)
    return reader.notify(HERE, "Interest added.")


@router.post("/interests/rules")
def set_rule(
    reader: Reader,
    kind: Annotated[Literal["word-rule", "source-rule"], Form()],
    text: Annotated[str, Form()],
    effect: Annotated[RuleEffect | None, Form()] = None,
    back: Back = HERE,
) -> Response:
    """Without an `effect`, the rule is dropped."""
    effects = {(r.type, r.text.casefold()): r.effect for r in rules.of(reader.install, reader.name)}
    was = effects.get((ActionType(kind), one_line(text).casefold()), "")
    rules.set_rule(reader.install, reader.name, ActionType(kind), text, effect, reader.now)
    if not (effect or was):
        return reader.notify(back, "There was no such rule.")
    notice = "Rule saved. It applies from your next edition." if effect else "Rule removed."
    return reader.notify(back, notice, action="/interests/rules", kind=kind, text=text, effect=was)


@router.post("/interests/ranker")
def choose_ranker(
    reader: Reader, ranker: Annotated[str, Form()], paper: Annotated[bool, Form()] = False
) -> Response:
    preferences.change(reader.install, reader.name, ranker=ranker, paper=paper)
    return reader.notify(HERE, "Saved. It applies from your next edition.")


def _reads_under(node: Interest) -> list[str]:
    return list(dict.fromkeys(id for below in node.walk() for id in below.articles))
