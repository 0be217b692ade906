"""The event feed and the shared preview."""

import json

import numpy as np

from spitref.app.live.preview import Preview
from spitref.app.publishing.events import Event, EventBus, EventWriter, Topic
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


def test_notices_are_written_as_json_while_events_come_change_and_go():
    writer, kept = EventWriter(), {"type": "flag", "reason": '6♦ is "wrong".\n'}
    for n in range(20):
        state = {"players": {"top": "events"}, "events": [kept, {"n": n}][: n % 3], "t": None}
        assert writer.text(Event(n, Topic.STATE, state)) == json.dumps(state)
        assert writer.text(Event(n, Topic.CALL, kept)) == json.dumps(kept)


def test_an_event_that_every_state_repeats_is_written_once():
    class Counted(dict):
        reads = 0

        def items(self):
            self.reads += 1
            return super().items()

    writer, old = EventWriter(), Counted(type="verdict")
    for n in range(3):
        writer.text(Event(n, Topic.STATE, {"events": [old, {"n": n}]}))
        writer.text(Event(n, Topic.VIEW, {"t": n}))
    assert old.reads == 1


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
