"""The event bus and the shared preview."""

import numpy as np
import pytest

from spitref.app.live.preview import Preview
from spitref.app.publishing.changes import change
from spitref.app.publishing.events import EventBus, Topic
from spitref.media.frames.frame import ArrayFrame


def test_a_reader_that_comes_back_gets_every_call_and_the_newest_state():
    bus = EventBus()
    bus.publish(Topic.STATE, {"n": 0})
    (seen,) = bus.read(None, 0)
    for n in (1, 2):
        bus.publish(Topic.STATE, {"n": n})
        bus.publish(Topic.CALL, {"n": n})

    missed = bus.read(seen.id, 0)
    assert [(m.topic, m.data["n"]) for m in missed] == [("call", 1), ("state", 2), ("call", 2)]
    assert bus.read(missed[-1].id, 0) == []


@pytest.mark.parametrize(
    ("events", "kept", "sent"),
    [("abcd", 3, "d"), ("abc", 3, ""), ("axc", 1, "xc"), ("a", 1, ""), ("", 0, ""), ("z", 0, "z")],
)
def test_a_change_starts_at_the_first_event_that_differs(events, kept, sent):
    old, new = {"events": list("abc"), "t": 1}, {"events": list(events), "hands": [1], "t": 2}
    assert change(old, new) == {
        "events": list(sent),
        "hands": [1],
        "t": 2,
        "kept": {"events": kept},
    }


def test_a_new_reader_or_one_from_another_run_gets_the_state_and_no_old_calls():
    bus = EventBus()
    bus.publish(Topic.STATE, {})
    bus.publish(Topic.CALL, {})
    for after in (None, 10**30):
        assert [event.topic for event in bus.read(after, 0)] == [Topic.STATE]


class CountedFrame(ArrayFrame):
    looks = 0

    def bgr(self):
        self.looks += 1
        return super().bgr()


def test_a_picture_is_made_only_when_asked_for_and_once_for_all():
    preview = Preview()
    unseen, seen = (CountedFrame(n, n, np.zeros((90, 160, 3), np.uint8)) for n in (0, 1))
    preview.show(unseen)
    preview.show(seen)
    pictures = [preview.picture() for _ in range(20)]
    assert (unseen.looks, seen.looks) == (0, 1)
    assert {picture.t for picture in pictures} == {1}
    assert preview.picture(after=pictures[0].serial) is None


def test_a_page_left_open_from_an_earlier_run_gets_pictures():
    preview = Preview()
    preview.show(ArrayFrame(0, 0, np.zeros((90, 160, 3), np.uint8)))
    assert preview.picture(after=50_000).t == 0
