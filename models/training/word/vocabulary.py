"""What the synthetic voices say."""

CALLS = ("spit", "speed")
PROBES = ("missed", "stupid", "oops")
"""Learnt as the calls are, but people have been recorded shouting them. How often those
recordings are heard shows what is lost between synthetic voices and real ones."""
KEYWORDS = CALLS + PROBES

_NEAR = """
    sit, spin, spot, spat, split, spill, spade, speak, spoon, spite, spout, spare, speech, spring,
    stick, skip, slip, still, stiff, six, sick, seat, seed, steed, sweet, street, sleep, steal, set,
    said, fit, hit, bit, pit, pick, big, did, it, kit, quit, feed, need, beat, feet, please, cheat,
    snap, slap, stop, stuck, switch, swap, that's it, this bit, is it, special, spider, sport
"""
_TABLE_TALK = """
    mine, yes, no, go, out, done, ha, hey, ow, ouch, wait, what, yay, wow, oh no, argh, aha, boo,
    ace, two, three, four, five, seven, eight, nine, ten, jack, queen, king, hearts, clubs,
    diamonds, I win, I'm out, got it, got you, too slow, me first, not fair, come on, my turn,
    your turn, hurry up, hang on, last card, finished, flip, again, bingo, uno, winner, cheater,
    nice, quick, faster, move, sorry, thanks, okay, mum, dad, dinner, bedtime, hello, goodbye,
    look, listen, shuffle, deal, cards, pile, smaller, this one, that one, so close, yes please,
    let's see, help, fire, jump, left, right, up, down, on, off, happy, house, dog, cat, bird, tree,
    zero, one, time, level, power, super, score, start, first, next, best, easy, peace, pizza,
    biscuit
"""
_CHATTER = """
    I can't go, are you stuck as well, you had a seven there, who wants a cup of tea,
    that was my pile, is it still raining outside, she always gets the small one,
    we should stop after this round, has anybody seen my glasses, put the six on the five,
    it's nearly time for school, he said it was in the kitchen, this is the best game so far
"""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


NEAR, TABLE_TALK, CHATTER = _listed(_NEAR), _listed(_TABLE_TALK), _listed(_CHATTER)
