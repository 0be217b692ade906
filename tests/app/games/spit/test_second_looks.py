from types import SimpleNamespace

from spitref.app.games.spit.second_looks import SecondLooks
from spitref.vision.observations import SecondLook


class TableObserver:
    def __init__(self):
        self.read = 0

    def look_closely(self, frame, xy):
        self.read += 1
        return [xy]


def buffered(fps):
    frames = [SimpleNamespace(t=number / fps) for number in range(fps)]
    return SecondLooks(lambda start, end: [frame for frame in frames if start <= frame.t <= end])


def test_an_accusation_has_every_frame_read_at_once():
    readings = buffered(30).ask(SecondLook((1, 0), 0.0, 0.5, urgent=True), TableObserver())
    assert readings == [(number / 30, (1, 0)) for number in range(16)]


def test_any_other_request_is_spread_over_the_frames_that_follow():
    looks, observer = buffered(30), TableObserver()
    assert looks.ask(SecondLook((1, 0), 0.0, 0.5), observer) == []
    assert observer.read == 0
    assert [len(looks.go_on(observer)) for _ in range(9)] == [0] * 7 + [16, 0]


def test_a_request_from_an_earlier_table_is_dropped():
    looks, observer = buffered(60), TableObserver()
    looks.ask(SecondLook((1, 0), 0.0, 0.01), observer)
    looks.clear()
    assert looks.go_on(observer) == []
