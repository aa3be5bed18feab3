"""Invented wire stories with planted topics, as articles and in Reuters' formats."""

import json
import random

from mynews.domain.articles import Article

WORDS = {
    "oil": "oil crude barrel refinery pipeline tanker drilling petroleum diesel wells rig cartel",
    "grain": "wheat maize harvest farmers silo barley bushel crop drought sowing acreage mill",
    "chess": "chess gambit knight bishop endgame grandmaster checkmate pawn rook blitz draw board",
    "opera": "opera soprano aria libretto tenor overture chorus conductor stage baritone duet diva",
}


def story(topic, number, source=""):
    """Most of its words are its own, so it is relevant but a story by itself."""
    chance = random.Random(f"{topic} {number}")
    own = ["".join(chance.choices("bdfgklmnprtvz", k=7)) for _ in range(24)]
    words = chance.sample(WORDS[topic].split(), 6)
    title, body = " ".join(own[:4]), " ".join(words + own[4:]) + ". Wire service."
    return Article(f"{topic}-{number}", title, body=body, source=source)


def stories(start=0, **counts):
    return [story(topic, start + n) for topic, count in counts.items() for n in range(count)]


def topic_of(article):
    return article.id.partition("-")[0]


def write_jsonl(path, articles):
    records = (
        {"id": a.id, "title": a.title, "body": a.body, "topics": [topic_of(a)]} for a in articles
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


SGML = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" OLDID="9" NEWID="1">
<DATE> 2-MAR-1987 09:05:01.79</DATE>
<TOPICS><D>grain</D><D>wheat</D></TOPICS>
<PLACES><D>ruritania</D></PLACES>
<UNKNOWN>&#5;&#5;&#5;C G</UNKNOWN>
<TEXT>&#2;
<TITLE>MILLCO &lt;MLC> BUYS WHEAT</TITLE>
<DATELINE>    STRELSAU, March 2 - </DATELINE><BODY>Millco bought wheat
from farmers.
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TRAIN" OLDID="10" NEWID="2">
<DATE>31-MAR-1987 605:12:19.12</DATE>
<TOPICS></TOPICS>
<TEXT TYPE="UNPROC">&#2;
Tanker rates steady
&#3;</TEXT>
</REUTERS>
"""

NEWSML = """<?xml version="1.0" encoding="iso-8859-1" ?>
<newsitem itemid="2286" id="root" date="1996-08-20" xml:lang="en">
<title>RURITANIA: Café shares rise.</title>
<headline>Café shares rise.</headline>
<text><p>Shares rose.</p><p>Bonds &amp; bills fell.</p></text>
<metadata>
<codes class="bip:countries:1.0"><code code="RUR"/></codes>
<codes class="bip:topics:1.0"><code code="M11"><editdetail/></code><code code="MCAT"/></codes>
</metadata>
</newsitem>
"""
