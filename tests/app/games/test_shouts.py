"""From a film's sound track to the log, for both games."""

from dataclasses import replace

import pytest

from spitref.evaluation.scoring import of_type
from spitref.evaluation.watching import Watching
from spitref.media.frames.frame import Sound
from spitref.simulator.filming import sounds
from support.films import last_round_film, speed_film

pytestmark = pytest.mark.slow


def queries(game):
    return [e["certainty"] for e in of_type(game.events, "flag") if e["kind"] == "no_shout"]


def shouts(game):
    return {entry.data["shout"] for entry in game.entries if "shout" in entry.data}


def test_the_call_of_spit_is_heard():
    film = last_round_film(fps=15, sound=True)
    game = Watching(film.script.header).watch(film)
    assert (shouts(game), queries(game)) == ({True}, [])


def test_a_last_card_of_speed_with_only_a_bang_is_queried():
    film = speed_film(fps=15)
    header = replace(film.script.header, rules={**film.script.header.rules, "shout": "required"})
    last_t = next(move.t for move in film.script.moves if move.shout)
    track, game, heard = sounds.sound_track(last_t + 10, [last_t]), Watching(header), 0
    for frame in film:
        until = round(frame.t * track.rate_hz)
        game.see(Sound(heard / track.rate_hz, track.samples[heard:until], track.rate_hz))
        game.see(frame)
        heard = until
    assert (shouts(game), queries(game)) == ({False}, ["query"])
