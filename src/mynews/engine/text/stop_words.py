"""Words that say nothing about a subject."""

ENGLISH = frozenset(
    """
    a about above after again against ago ahead all almost along already also although always am
    amid among an and another any anyone anything are aren't around as at away back be because
    been before behind being below between both but by can can't cannot could couldn't despite did
    didn't do does doesn't doing don't down during each either else even ever every few for from
    further get gets getting go goes going got had hadn't has hasn't have haven't having he he'll
    her here hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it
    its itself just let like made make makes many may me might more most mr mrs ms much must my
    myself near neither no nor not now of off on once one only onto or other others our ours out
    over own per really said same say saying says she should shouldn't since so some something
    still such than that the their theirs them themselves then there these they they'll they're
    they've this those though through to too toward towards under until up upon us very via vs was
    wasn't we we'll we're we've were weren't what when where whether which while who whom whose
    why will with within without won't would wouldn't yet you you'd you'll you're you've your
    yours yourself
    """.split()  # noqa: SIM905
)

# French, German, Spanish, Portuguese, Italian, Dutch, Russian, Arabic and Hindi. One list serves
# every text, so it leaves out what is a word or a name in English: "die", "war", "los", "mit".
OTHER_LANGUAGES = frozenset(
    """
    à après au aux avec ce ces cette chez comme contre dans de des du elle en entre est et été
    être il ils je la le les leur mais ne nous ont ou où par pas pourquoi qu que qui sa sans se
    selon ses sont sur un une vers vous
    als auch auf aus bei beim das dass dem den der ein eine einem einen einer es für gegen im ist
    nach nicht noch oder sich sie sind über um und vom von vor werden wie wir wird zu zum zur
    al como con del desde el esta este fue hasta las lo más para pero por qué según sobre su sus
    tras una ao com da dos em na não os pela pelo uma
    alla che dal degli dei della delle di gli nel nella più sul sulla
    aan bij dat een het naar niet ook te uit voor zijn
    без для до за из как на не об от по после при что это
    إلى التي الذي أن بعد بين على عن في ما مع من هذا هذه
    और का कि की के को ने पर भी में यह से है हैं
    """.split()  # noqa: SIM905
)

STOP_WORDS = ENGLISH | OTHER_LANGUAGES

CALENDAR = frozenset(
    """
    monday tuesday wednesday thursday friday saturday sunday weekend morning evening
    january february march april june july august september october november december
    jan feb apr jun jul aug sep sept oct nov dec
    """.split()  # noqa: SIM905
)

FORMAT_WORDS = frozenset(
    """
    today tonight daily weekly news latest breaking live updates briefing newsletter roundup
    digest bulletin headlines podcast video watch photos pictures opinion exclusive
    """.split()  # noqa: SIM905
)
"""Words that tell the form of a report, and not its subject."""

HEADLINESE = frozenset(
    """
    accuse admit agree announce appear approve arrive ask bad beat become begin best big blame
    break bring call claim come confirm continue day declare defend deny die early end enter expect
    explain face fall find first five found four full give good great grow head held help high hit
    hold join keep kill know last late launch lead learn leave left long look lose lost man mean
    month move need new next offer old open part pass people plan prepare push put raise reach
    ready remain report respond return reveal review rise run second see seek seen send set share
    show slam start stay stop take taken tell ten thing think third three time told took top try
    turn two unveil urge use vow want warn way week win woman won work year
    """.split()  # noqa: SIM905
)
"""Words that fill headlines on any subject, and so make poor names for one."""
