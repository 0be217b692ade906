import json

from support.footage.deals import Deal, Move, write_film


def test_cards_that_lie_anyhow_are_measured_and_named(cli, tmp_path):
    deal = Deal([Move("3C", 0, -0.5), Move("TH", 0, 0.5, 20)], 0.8, (320, 200), 120, fps=10)
    _, out, _ = cli("doctor", "--json", "--source", write_film(deal.frames(), tmp_path / "a.mp4"))
    checks = {check["check"]: check for check in json.loads(out)["checks"]}
    assert checks["card_size"]["ok"]
    assert (checks["deck"]["ok"], checks["deck"]["measured"]) == (True, "3♣ 10♥")
