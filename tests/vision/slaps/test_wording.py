import pytest

from spitref.vision.slaps.wording import words

NAMES = {"top": "Ann", "bottom": "Bob"}
VERDICT = {
    "first": "top",
    "margin_ms": 96,
    "uncertainty_ms": 14,
    "grounds": ["underneath"],
    "contacts": [{"player": "top", "pile": "left"}, {"player": "bottom", "pile": "left"}],
}


def test_the_words_use_names_and_keep_the_milliseconds_apart():
    assert words(VERDICT, NAMES) == {
        "headline": "Ann was first by a tenth of a second",
        "reason": "Ann's hand is underneath.",
        "exactly": "96 ± 14 ms apart",
    }


@pytest.mark.parametrize(
    ("margin_ms", "ending"),
    [
        (0, "by less than a hundredth of a second"),
        (48, "by a twentieth of a second"),
        (480, "by half a second"),
        (1900, "by more than a second"),
        (None, "was first"),
    ],
)
def test_a_margin_is_a_share_of_a_second(margin_ms, ending):
    assert words(VERDICT | {"margin_ms": margin_ms}, NAMES)["headline"].endswith(ending)


def test_an_overrule_takes_the_headline_and_keeps_the_cameras_call():
    said = words(VERDICT | {"overruled": "bottom"}, NAMES)
    assert said["headline"] == "The players ruled that Bob was first"
    assert said["reason"].startswith("The camera had said: Ann was first")


def test_a_verdict_stored_with_no_grounds_keeps_its_sentence():
    stored = {key: value for key, value in VERDICT.items() if key != "grounds"}
    assert words(stored | {"reason": "As it was."}, NAMES)["reason"] == "As it was."
