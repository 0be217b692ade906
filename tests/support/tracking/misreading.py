"""What is true of a game, as far as a reader with a fixed fault can tell."""


def with_clubs_as_spades(truth):
    events = [
        event | {"card": event["card"].replace("C", "S")} if event.get("card") else event
        for event in truth["events"]
    ]
    return truth | {"events": events}
