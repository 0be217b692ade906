"""The photo finish: who reached a pile first, by how much, and how sure that is."""

from spitref.vision.slaps.judge import judge_finish
from spitref.vision.slaps.rests import Attempt
from spitref.vision.slaps.verdict import Contact, Verdict

__all__ = ["Attempt", "Contact", "Verdict", "judge_finish"]
