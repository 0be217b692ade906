"""What the dealer and the players may enter. The camera's moves are flagged, never refused."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from spitref.referee.fields import items, keyed
from spitref.referee.log import Author, Draft, Entry, Header
from spitref.referee.super_spit.checks.secrecy import check_secrecy
from spitref.referee.super_spit.evening import Evening
from spitref.referee.super_spit.flags import Kind
from spitref.referee.super_spit.hand import Hand, Stage
from spitref.referee.super_spit.moves import IN_TURN, Act, Move, parse_chips, parse_move
from spitref.referee.super_spit.rankings import HAND_SIZE
from spitref.referee.super_spit.rules import MIN_PLAYERS
from spitref.referee.super_spit.settlement import SuperSpitError

MAX_MOVES = 40
"""In one request: several times what the showdown of nine players needs."""
_REFUSED = (Kind.DUPLICATE_CARD, Kind.IMPOSSIBLE_MOVE)
_INSTANT_S = 0.001


def admit(header: Header, entries: Sequence[Entry], now: float, wishes: object) -> list[Draft]:
    """The entries that `wishes` ask for. Raises if any one cannot be.

    A wish is an event as the record has it. One that names a `move` puts that move right. One
    that names its `turn` is for that turn alone, and adds nothing if it is sent again.
    """
    sent = items("moves", wishes, "a list of objects, each with its type")
    wishes = [keyed("each move", wish) for wish in sent]
    if not 0 < len(wishes) <= MAX_MOVES:
        raise SuperSpitError(f"send 1 to {MAX_MOVES} moves at a time")
    log = list(entries)
    first = evening = Evening(header, entries)
    drafts = []
    for wish in wishes:
        if _is_repeat(evening, wish):
            continue
        now = max(now, max((entry.t for entry in log), default=0.0) + _INSTANT_S)
        move = _revised(evening, wish) if wish.get("move") else _new(evening, wish, now)
        seq = max((entry.seq for entry in log), default=0) + 1
        draft = Draft(
            move_id=move.id or f"dealer-{seq}",
            type=move.act,
            t=move.t,
            data=move.as_data(),
            author=Author.PERSON,
        )
        drafts.append(draft)
        log.append(Entry(**vars(draft), seq=seq))
        before, evening = evening, Evening(header, log.copy())
        check_secrecy(before, evening)
    for number in {draft.data["hand"] for draft in drafts} & evening.hands.keys():
        old = {flag.reason for flag in first.hands[number].flags} if number in first.hands else ()
        for flag in evening.hands[number].flags:
            if flag.kind in _REFUSED and flag.reason not in old:
                raise SuperSpitError(flag.reason)
    return drafts


def _is_repeat(evening: Evening, wish: Mapping[str, Any]) -> bool:
    """Raises if the wish is for a turn that was taken in another way."""
    if wish.get("turn") is None:
        return False
    move, turn = parse_move(wish.get("type"), wish), parse_chips(wish["turn"], "a turn's number")
    if move.act not in IN_TURN:
        raise SuperSpitError("Only a bet, a fold, a replacement or a keep has a turn")
    actions = evening.hands[move.hand].actions if move.hand in evening.hands else []
    if turn == len(actions):
        return False
    if turn > len(actions) or replace(actions[turn], t=0.0, id="") != move:
        raise SuperSpitError("That turn is over, so nothing was entered")
    return True


def _revised(evening: Evening, wish: Mapping[str, Any]) -> Move:
    entry = next((e for e in evening.standing if e.move_id == wish["move"]), None)
    if entry is None or entry.type not in (Act.UP, Act.COMMON, Act.REPLACE):
        raise SuperSpitError(f"There is no card dealt by the move {str(wish['move'])[:40]!r}")
    move = parse_move(entry.type, {**entry.data, "card": wish.get("card"), "doubt": None})
    return replace(move, id=entry.move_id, t=entry.t)


def _new(evening: Evening, wish: Mapping[str, Any], now: float) -> Move:
    move = replace(parse_move(wish.get("type"), wish), t=now, doubt=None)
    for seat in filter(None, (move.player, *move.players)):
        if seat not in evening.names:
            raise SuperSpitError(f"Nobody sits in seat {seat}")
    hand, following = evening.hands.get(move.hand), max(evening.hands, default=0) + 1
    if hand is None and move.hand != following:
        raise SuperSpitError(f"There is no hand {move.hand}: the next is {following}")
    if move.act is Act.BUY_IN:
        if hand or not evening.by_tap:
            raise SuperSpitError("Chips are bought for the next hand, when bets are by tap")
    elif move.act in (Act.LEAVE, Act.JOIN):
        _check_coming_or_going(evening, move)
    elif move.act is Act.DEAL:
        return _deal(evening, move)
    elif hand is None:
        raise SuperSpitError(f"Hand {move.hand} has not been dealt")
    elif move.act is Act.POTS:
        carried = evening.starts[hand.number].carried
        if not hand.betting and move.pots[0].chips < carried:
            raise SuperSpitError(f"{carried} chips were carried into this pot: count them with it")
    elif move.player in hand.live:
        _check_player(hand, move)
    return _in_its_street(hand, move) if hand else move


def _check_coming_or_going(evening: Evening, move: Move) -> None:
    if move.hand in evening.hands:
        raise SuperSpitError("Players leave and come back for the next hand")
    if (move.player in evening.away) == (move.act is Act.LEAVE):
        where = "has left" if move.act is Act.LEAVE else "is at the table"
        raise SuperSpitError(f"{evening.names[move.player]} {where} already")


def _deal(evening: Evening, move: Move) -> Move:
    if hand := evening.hands.get(move.hand):
        if not move.players:
            raise SuperSpitError(f"Hand {hand.number} has been dealt already")
    elif gone := sorted(evening.away.intersection(move.players)):
        raise SuperSpitError(f"{evening.names[gone[0]]} has left the table")
    elif broke := sorted(set(move.players) - set(evening.able_to_play)):
        raise SuperSpitError(f"{evening.names[broke[0]]} has no chips: buy more to play")
    players = move.players or tuple(evening.able_to_play)
    if len(players) < MIN_PLAYERS:
        raise SuperSpitError("A hand needs at least two players, each with chips")
    return replace(move, players=players)


def _check_player(hand: Hand, move: Move) -> None:
    name = hand.names[move.player]
    if move.act is Act.BET and hand.stage is Stage.BETTING and hand.turn not in (None, move.player):
        raise SuperSpitError(f"It is {hand.names[hand.turn or '']}'s turn, not {name}'s")
    if move.act is Act.DECLARE and move.player in hand.declared:
        raise SuperSpitError(f"{name} has declared already")
    if move.act is Act.SHOW:
        hidden = HAND_SIZE - len(hand.dealing.up[move.player])
        if (count := len(move.cards)) not in (HAND_SIZE, hidden):
            raise SuperSpitError(f"{name} needs five cards, not {count}")
    if move.act in (Act.REPLACE, Act.KEEP):
        _check_replacement(hand, move, name)


def _check_replacement(hand: Hand, move: Move, name: str) -> None:
    if move.player in hand.dealing.replaced:
        raise SuperSpitError(f"{name} has replaced a card already")
    if move.old and move.old not in [dealt.card for dealt in hand.dealing.up[move.player]]:
        raise SuperSpitError(f"{move.old.pretty} is not one of {name}'s up cards")
    if hand.betting is None:
        return
    if move.player not in hand.to_replace:
        raise SuperSpitError(f"{name} cannot replace a card now")
    price = hand.rules.replacement_price
    if move.act is Act.REPLACE and hand.betting.stacks[move.player] < price:
        raise SuperSpitError(f"{name} cannot pay {price} for a replacement")


def _in_its_street(hand: Hand, move: Move) -> Move:
    """A card tapped in late was still dealt with the others of its street."""
    dealing = hand.dealing
    if move.act is Act.UP:
        street = sum(m.act is Act.UP and m.player == move.player for m in hand.moves)
    elif move.act is Act.COMMON and not dealing.common:
        street = 0
    elif move.act is Act.COMMON and dealing.pair and len(dealing.common) == 1:
        street = dealing.pair.street - 1
    else:
        return move
    ups = [[m for m in hand.moves if m.act is Act.UP and m.player == seat] for seat in hand.names]
    beside = [moves[street].t for moves in ups if len(moves) > street]
    if not beside:
        return move
    earlier = [moves[street - 1].t for moves in ups if len(moves) >= street > 0]
    first_common = [dealt.move.t for dealt in dealing.common[:1] if move.act is Act.COMMON]
    return replace(move, t=max(beside + earlier + first_common) + _INSTANT_S / 100)
