import pytest

from mynews.engine.text.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Gov. Ann B. Lee met the U.S. Navy at 9 a.m. on Dec. 3.", "Talks cost $1.5m."],
        ["The ferry was built in the U.S.", "It sank."],
        ['"We are staying," she said.', '"Nobody leaves."', "Police left."],
        ["Sales fell at the shop.", "iPhones sold well."],
        ["Die Fähre steht still.", "Über 300 Gäste warten."],
        ["Паром стоит.", "Экипаж бастует."],
        ["नाव रुकी है।", "हड़ताल जारी है।"],
    ],
)
def test_a_sentence_ends_at_a_full_stop_but_not_at_an_abbreviation(expected):
    assert list(sentences(" ".join(expected))) == expected


def test_an_unspaced_script_needs_no_space_and_keeps_its_closing_quote():
    assert list(sentences("他说：“渡轮停航。”船员罢工。")) == ["他说：“渡轮停航。”", "船员罢工。"]
