"""An evening as JSON. Nothing here gives a declaration away before all are in."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache

from spitref.referee.games import RECORD_FORMAT, Json
from spitref.referee.log import GAP, RULE, Entry, Header
from spitref.referee.super_spit.dealing import Dealt
from spitref.referee.super_spit.evening import GAME_END, Evening
from spitref.referee.super_spit.flags import Flag
from spitref.referee.super_spit.hand import Hand, Stage
from spitref.referee.super_spit.moves import Act, Move
from spitref.referee.super_spit.rankings import BestFive
from spitref.referee.super_spit.reveals import Change, Reveal, RuleChange, reveals
from spitref.referee.super_spit.sentences import change_in_words, rule_change_in_words
from spitref.referee.super_spit.settlement import total_payouts

NAME = "super_spit"
_EVIDENCE_BEFORE_S, _EVIDENCE_AFTER_S = 3.0, 1.0
"""The stretch of video that shows a flagged card being dealt."""
_BETWEEN_HANDS: dict[str, tuple[str, ...]] = {
    GAP: ("until", "reason"),
    RULE: ("name", "value"),
    Act.BUY_IN: ("hand", "player", "chips"),
    Act.LEAVE: ("hand", "player"),
    Act.JOIN: ("hand", "player"),
}


def record_of(header: Header, entries: Sequence[Entry]) -> Json:
    evening = Evening(header, entries)
    events = [dict(event) for hand in evening.hands.values() for event in _events(hand)]
    shown = reveals(evening)
    events += [event for number in shown for event in _changes(evening, shown, number)]
    events += [
        {"id": entry.move_id, "t": entry.t, "type": entry.type}
        | {name: entry.data.get(name) for name in _BETWEEN_HANDS[entry.type]}
        for entry in evening.standing
        if entry.type in _BETWEEN_HANDS
    ]
    events += _ending(evening)
    events.sort(key=lambda event: event["t"])
    agreed, rules = evening.rules_at(-math.inf), evening.rules_at(math.inf)
    changed = any(entry.type == RULE for entry in evening.standing)
    return {
        "format": RECORD_FORMAT,
        "id": header.id,
        "game": NAME,
        "rules": asdict(rules),
        **({"start_rules": asdict(agreed)} if changed else {}),
        "setup": asdict(evening.setup),
        "players": evening.names,
        "events": [event for event in events if event["id"] not in evening.dismissed],
        "dismissed": [event for event in events if event["id"] in evening.dismissed],
        "hands": [_hand(hand, evening, shown) for hand in evening.hands.values()],
        **_chips(evening),
        "winner": None,
    }


def table_of(header: Header, entries: Sequence[Entry]) -> Json:
    evening = Evening(header, entries)
    hand = evening.last_hand
    return {
        "hand": _hand(hand, evening, reveals(evening)) if hand else None,
        "rules": asdict(evening.rules_at(math.inf)),
        **_chips(evening),
    }


def disclosed(header: Header, entries: Sequence[Entry]) -> list[Entry]:
    """The log with each declaration blanked, unless it has been revealed."""
    public = {
        move for reveal in reveals(Evening(header, entries)).values() for move in reveal.moves
    }
    return [
        entry
        if "declaration" not in entry.data or entry.move_id in public
        else replace(entry, data={**entry.data, "declaration": None})
        for entry in entries
    ]


def five_as_json(five: BestFive) -> Json:
    return {"cards": [str(card) for card in five.cards], "name": five.name}


def _ending(evening: Evening) -> Iterator[Json]:
    if splits := evening.paid_at_the_end:
        chips, why = sum(split.chips for split in splits), " ".join(s.why for s in splits)
        yield {
            "id": "carry-paid",
            "t": evening.ends[0].t,
            "type": "carry_paid",
            "payouts": dict(total_payouts(splits)),
            "call": f"No hand follows, so the {chips} chips carried are paid out. {why}",
        }
    for end in evening.ends:
        yield {"id": end.move_id, "t": end.t, "type": GAME_END, "winner": None}


def _chips(evening: Evening) -> Json:
    return {
        "stacks": evening.stacks,
        "bought": evening.bought,
        "carried": evening.carried,
        "away": sorted(evening.away),
        "debts": [asdict(debt) for debt in evening.debts()],
    }


@lru_cache(maxsize=500)
def _events(hand: Hand) -> tuple[Json, ...]:
    """An unchanged hand is the same object from one reading of the log to the next."""
    return tuple(_rulings_among_moves(hand))


def _rulings_among_moves(hand: Hand) -> Iterator[Json]:
    """Each ruling follows the move that brought it about."""
    taken = {move.id for move in hand.moves}
    refused = [flag.move for flag in hand.flags if flag.move.id not in taken]
    for move in sorted(hand.moves + refused, key=lambda move: move.t):
        event = _event(move.id, move, move.act) | move.as_data()
        if move.act is Act.DECLARE and (move in refused or not hand.declarations):
            event["declaration"] = None
        if move.by_camera:
            event["seen"] = True
        if move.id in hand.wagers:
            event["wager"] = hand.wagers[move.id]
        yield event
        if move is hand.dealing.due:
            due = _event(f"due-{hand.number}", move, "common_due")
            yield due | {"call": "Second spit card due", "reason": hand.dealing.pair_in_words()}
        yield from (_flag(flag) for flag in hand.flags if flag.move is move)
    if hand.splits:
        why = " ".join(split.why for split in hand.splits)
        end = _event(f"end-{hand.number}", hand.moves[-1], "hand_end")
        yield end | {"payouts": hand.payouts, "call": why}


def _event(event_id: str, move: Move, kind: str) -> Json:
    return {"id": event_id, "t": move.t, "type": str(kind), "hand": move.hand, "round": move.hand}


def _flag(flag: Flag) -> Json:
    t = flag.move.t
    return _event(flag.id, flag.move, "flag") | {
        "move": flag.move.id,
        "player": flag.player,
        "kind": flag.kind,
        "card": flag.card and str(flag.card),
        "certainty": "sure" if flag.sure else "query",
        "reason": flag.reason,
        "span": [max(0.0, t - _EVIDENCE_BEFORE_S), t + _EVIDENCE_AFTER_S],
    }


def _changes(evening: Evening, shown: Mapping[int, Reveal], number: int) -> Iterator[Json]:
    """Each has a `call`, so that the table hears of it."""
    reveal = shown.get(number, Reveal())
    found: list[tuple[Change | RuleChange, str, Json]] = []
    for rule in reveal.rule_changes:
        call = rule_change_in_words(rule.rule, rule.was, rule.now)
        found.append((rule, rule.rule, {"player": None, "rule": rule.rule, "call": call}))
    for change in reveal.changes:
        name = evening.names.get(change.seat, f"Seat {change.seat}")
        call = change_in_words(name, change.was, change.now)
        found.append((change, change.seat, {"player": change.seat, "call": call}))
    for made, subject, fields in sorted(found, key=lambda each: each[0].seq):
        yield {
            "id": f"after-reveal-{made.seq}-{subject}",
            "t": made.t,
            "type": "after_reveal",
            "hand": number,
            "round": number,
            "was": made.was,
            "now": made.now,
        } | fields


def _hand(hand: Hand, evening: Evening, shown: Mapping[int, Reveal]) -> Json:
    betting, dealing = hand.betting, hand.dealing
    return {
        "number": hand.number,
        "t": hand.moves[0].t if hand.moves else None,
        "rules": asdict(hand.rules),
        "stage": hand.stage,
        "street": dealing.street,
        "all_dealt": dealing.all_dealt,
        "betting_round": betting and betting.round,
        "opener": hand.opener,
        "turn": hand.turn,
        "turn_number": len(hand.actions),
        "common": [_card(dealt) for dealt in dealing.common],
        "common_due": dealing.pair_in_words() if hand.awaits_common else None,
        "seats": {seat: _seat(hand, seat) for seat in hand.names},
        "pots": [{"chips": pot.chips, "players": pot.seats} for pot in hand.pots],
        "carried_in": evening.starts[hand.number].carried,
        "returned": dict(betting.returned) if betting else {},
        "flags": [_flag(flag) for flag in hand.flags if flag.id not in evening.dismissed],
        "revealed": hand.number in shown,
        "after_reveal": [event["call"] for event in _changes(evening, shown, hand.number)],
        "waiting_for": hand.waiting_for(),
        "splits": [asdict(split) for split in hand.splits],
        "payouts": hand.payouts if hand.splits else None,
    }


def _seat(hand: Hand, seat: str) -> Json:
    dealing, betting = hand.dealing, hand.betting
    fives = hand.best_fives(seat) if seat in hand.live else None
    view: Json = {
        "up": [_card(dealt) for dealt in dealing.up[seat]],
        "cards": [str(dealt.card) for dealt in dealing.cards_of(seat)],
        "fold": hand.folds[seat].id if seat in hand.folds else None,
        "replaced": seat in dealing.replaced,
        "declared": seat in hand.declared,
        "declaration": hand.declarations.get(seat),
        "high": fives and five_as_json(fives[0]),
        "low": fives and five_as_json(fives[1]),
    }
    if betting:
        may_bet = hand.stage is Stage.BETTING and seat in betting.to_act
        view["stack"], view["bet"] = betting.stacks[seat], betting.in_round[seat]
        view["staked"] = betting.staked(seat)
        view["may_bet"] = [betting.owes(seat), betting.most(seat)] if may_bet else None
    return view


def _card(dealt: Dealt) -> Json:
    return {"card": str(dealt.card), "move": dealt.move.id, "doubt": dealt.move.doubt}
