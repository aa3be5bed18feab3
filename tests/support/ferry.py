"""Three reports of one strike, each of which tells something that the others do not."""

from mynews.domain.articles import Article
from tests.support.news import NOON, hours

TITLE = "Averly ferry crews strike over pay"
STRANDED = (
    "About 900 passengers were stranded at the island terminal when the Averly ferry stopped."
)
DEMAND = (
    "Union leaders want Averly ferry owners to restore overtime rates and shorten night shifts."
)
CAUSE = "Mediation collapsed after Averly ferry directors awarded themselves large bonuses."

REPORTS = [
    Article(
        source.lower(),
        title,
        summary,
        url=f"https://{source.lower()}.example/ferry",
        source=source,
        published=NOON - hours(age),
    )
    for age, (source, title, summary) in enumerate(
        [
            ("Herald", TITLE, STRANDED),
            ("Courier", "Ferry crews at Averly strike over pay", DEMAND),
            ("Beacon", "Averly ferry crews go on strike over pay", CAUSE),
        ],
        1,
    )
]
