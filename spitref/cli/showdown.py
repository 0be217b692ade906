"""`spitref showdown`: settle a Super Spit pot from typed cards."""

import json

import click

from spitref.cli.options import json_option, rule_option


@click.command()
@click.argument("players", nargs=-1, required=True, metavar="NAME:DECLARATION:CARDS...")
@click.option("--common", required=True, help='The one or two common cards: "5H 6D".')
@click.option("--pot", required=True, metavar="CHIPS", help="The chips in the pot.")
@rule_option
@json_option
def command(
    players: tuple[str, ...], common: str, pot: str, rules: dict[str, str], as_json: bool
) -> None:
    """Settle a Super Spit pot.

    Give the players in seat order, each as "Ann:swing:AS 2D 3C 4H KD". A declaration is high,
    low or swing.
    """
    from spitref.referee.super_spit.moves import parse_chips
    from spitref.referee.super_spit.parse_showdown import read_contenders
    from spitref.referee.super_spit.record import five_as_json
    from spitref.referee.super_spit.rules import Rules
    from spitref.referee.super_spit.settlement import settle

    agreed = Rules.parse(rules)
    contenders = read_contenders(common, players, agreed)
    split = settle(parse_chips(pot, "the pot"), contenders, agreed)
    payouts = {c.name: split.payouts.get(c.seat, 0) for c in contenders}
    if as_json:
        hands = {
            c.name: {
                "declaration": c.declaration,
                "high": five_as_json(c.high),
                "low": five_as_json(c.low),
            }
            for c in contenders
        }
        result = {"payouts": payouts, "carried": split.carried, "why": split.why, "hands": hands}
        click.echo(json.dumps(result))
        return
    for contender in contenders:
        click.echo(f"{contender.name} ({contender.declaration}) gets {payouts[contender.name]}")
        for way, five in (("high", contender.high), ("low", contender.low)):
            cards = " ".join(f"{card.pretty:>3}" for card in five.cards)
            click.echo(f"  {way:<4} {cards}  {five.name}")
    click.echo(f"\n{split.why}")
