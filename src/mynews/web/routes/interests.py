"""The reader's interest profile, and the controls that steer it."""

from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Response, UploadFile

from mynews.domain.events import ActionType, RuleEffect
from mynews.domain.interests import Interest, Rule, Stance
from mynews.service import articles, recommend
from mynews.service.reading import descriptions, preferences, rules, steering
from mynews.web.formatting import count, link
from mynews.web.notices import Back, redirect
from mynews.web.reader import Reader

READS_SHOWN = 5
HERE = "/interests"
RuleKind = Literal["word-rule", "source-rule"]

_NOTICES = {
    "boost": "Boosted. Your next edition will have more of it.",
    "mute": "Muted. It will stay out of your editions.",
    "reset": "Neither boosted nor muted.",
    "forget": "Forgotten.",
    "unforget": "That interest is back.",
}
_UNDO_VERBS = {Stance.NEUTRAL: "reset", Stance.BOOSTED: "boost", Stance.MUTED: "mute"}

router = APIRouter()


@router.get("/interests")
def show(
    reader: Reader,
    kind: RuleKind = "word-rule",
    text: str = "",
    effect: RuleEffect = RuleEffect.NEVER,
) -> Response:
    """With `text`, the page shows what that rule would match."""
    install, user = reader.install, reader.name
    draft = Rule(ActionType(kind), text.strip(), effect)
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
        draft=draft,
        preview=rules.preview(install, user, draft, reader.now) if draft.text else None,
        rankers=preferences.rankers(install),
        other_ranker=_other_ranker(reader),
        here=HERE,
    )


@router.post("/interests/steer")
def steer(
    reader: Reader,
    id: Annotated[str, Form()],
    verb: Annotated[Literal["boost", "mute", "reset", "forget", "unforget"], Form()],
    back: Back = HERE,
) -> Response:
    nodes = recommend.profile(reader.install, reader.name, reader.now).walk()
    was = next((node.stance for node in nodes if node.id == id), Stance.NEUTRAL)
    steering.steer(reader.install, reader.name, id, ActionType(verb), reader.now)
    notice = _NOTICES[verb]
    if verb == "boost" and (ranker := _other_ranker(reader)):
        notice = f"Boosted, but your ranker, “{ranker}”, ignores boosts."
    if verb == "unforget":
        return reader.notify(back, notice)
    undo = "unforget" if verb == "forget" else _UNDO_VERBS[was]
    return reader.notify(back, notice, action="/interests/steer", id=id, verb=undo)


@router.post("/interests/describe")
def describe(reader: Reader, sentence: Annotated[str, Form()]) -> Response:
    descriptions.describe(reader.install, reader.name, sentence, reader.now)
    return _added(reader)


@router.post("/interests/documents")
def describe_by_documents(
    reader: Reader, name: Annotated[str, Form()], documents: Annotated[list[UploadFile], File()]
) -> Response:
    files = [(document.filename or "", document.file.read()) for document in documents]
    descriptions.describe_by_documents(reader.install, reader.name, name, files, reader.now)
    return _added(reader)


@router.post("/interests/rules")
def set_rule(
    reader: Reader,
    kind: Annotated[RuleKind, Form()],
    text: Annotated[str, Form()],
    effect: Annotated[RuleEffect | None, Form()] = None,
    step: Annotated[Literal["preview", "save", "undo"], Form()] = "save",
    back: Back = HERE,
) -> Response:
    """Without an `effect`, the rule is dropped. An undo restores one even if its source is gone."""
    install, user, type = reader.install, reader.name, ActionType(kind)
    was, notice = rules.find(install, user, type, text), "Rule removed."
    if effect:
        preview = rules.preview(install, user, Rule(type, text, effect), reader.now)
        previewing = link(HERE, kind=kind, text=preview.rule.text, effect=effect) + "#rule-form"
        if step == "preview":
            return redirect(previewing)
        if preview.near_names is not None and step != "undo":
            cause = f"Not saved: none of your sources is named “{preview.rule.text}”."
            offer = "".join(f" Did you mean “{name}”?" for name in preview.near_names[:1])
            return reader.notify(previewing, cause + offer)
        matched = count(preview.count, "recent article")
        notice = f"Rule saved. It matches {matched}, and applies from your next edition."
    rules.set_rule(install, user, type, text, effect, reader.now)
    if not (effect or was):
        return reader.notify(back, "There was no such rule.")
    earlier = {"text": was.text, "effect": was.effect} if was else {"text": text}
    return reader.notify(back, notice, action="/interests/rules", kind=kind, step="undo", **earlier)


@router.post("/interests/ranker")
def choose_ranker(
    reader: Reader, ranker: Annotated[str, Form()], paper: Annotated[bool, Form()] = False
) -> Response:
    preferences.change(reader.install, reader.name, ranker=ranker, paper=paper)
    return reader.notify(HERE, "Saved. It applies from your next edition.")


def _other_ranker(reader: Reader) -> str:
    """The ranker that makes the reader's editions, or "" for the default: only it obeys boosts."""
    ranker = preferences.edition_query(reader.install, reader.name).ranker
    return "" if ranker == "default" else reader.preferences.ranker


def _added(reader: Reader) -> Response:
    if ranker := _other_ranker(reader):
        caveat = f"your ranker, “{ranker}”, ignores boosts, so it may change little"
        return reader.notify(HERE, f"Interest added, but {caveat}.")
    return reader.notify(HERE, "Interest added.")


def _reads_under(node: Interest) -> list[str]:
    return list(dict.fromkeys(id for below in node.walk() for id in below.articles))
