"""The files of an invented village hall."""


def quote(firm, price, weeks, more):
    return (
        f"# {firm}: quote for the hall roof\n\n## Price\n\nThe price for the whole roof is £{price}.\n\n"
        f"## Timing\n\nThe work will take {weeks} weeks.\n\n## Waste\n\nWe take away all old slates.\n\n{more}"
    )


def minutes(day, *items):
    body = "".join(f"## {title}\n\n{text}\n\n" for title, text in items)
    return f"# Minutes of the hall committee, {day}\n\nPresent: Ida Marsh, Tom Oakes, Una Pike, Ravi Sand.\n\n{body}"


def hire_rules(version, fee, more):
    return (
        f"# Hire rules\n\nVersion {version}\n\n## Fees\n\nThe main room costs £{fee} an hour. A deposit is due when "
        f"the booking is made.\n\n## Conduct\n\nMusic must stop at eleven in the evening. Hirers sweep the floor "
        f"before they leave. {more}\n"
    )


CHAPTERS = {
    "Heating": "The boiler in the cellar heats {} and is serviced by the caretaker each autumn.",
    "Fire safety": "An extinguisher hangs beside the door of {} and must never be moved.",
    "Cleaning": "The cleaner mops the floor of {} with warm water on Monday mornings.",
    "Keys": "The key to {} is kept in the locked box behind the porch.",
    "Winter": "In a frost the stopcock for {} must be closed, so that no pipe bursts.",
}
ROOMS = [f"the {side} {room}" for side in ("north", "south", "upper") for room in ("room", "kitchen", "store", "lobby")]

FILES = {
    "quotes/askew.md": quote("Askew Roofing", "41,000", 6, "## Guarantee\n\nThe work is guaranteed for ten years."),
    "quotes/birkett.md": quote("Birkett Slate", "36,500", 9, "## Guarantee\n\nThe work is guaranteed for five years."),
    "quotes/crane.md": quote("Crane Builders", "52,000", 4, ""),
    "minutes/2024-02-05.md": minutes(
        "5 February 2024",
        ("Car park", "Tom Oakes proposed that the hall should charge for the car park."),
        ("Piano", "The piano was tuned last week and sounds much better."),
    ),
    "minutes/2024-05-13.md": minutes(
        "13 May 2024",
        ("Car park", "The committee agreed to charge £2 a day for the car park."),
        ("Summer fair", "Una Pike will book the band for the summer fair by Friday."),
        ("Kitchen", "It is still undecided whether the old cooker should be replaced."),
        ("Accounts", "Bookings brought in £3,100 during the spring quarter."),
    ),
    "minutes/2024-09-02.md": minutes(
        "2 September 2024",
        ("Car park", "The car park charge was cancelled after complaints from the neighbours."),
        ("Garden", "The committee agreed to plant six apple trees along the wall."),
    ),
    "rules/hire-v1.md": hire_rules(1, 12, "Dogs may be brought into the lobby."),
    "rules/hire-v2.md": hire_rules(2, 15, "Candles and smoke machines are forbidden everywhere."),
    "manual.md": "# Caretaker's manual\n\n"
    + "".join(f"## {title}\n\n{' '.join(map(text.format, ROOMS))}\n\n" for title, text in CHAPTERS.items()),
    "memo-18.txt": "The gutter above the porch is blocked with leaves. Water runs down the wall whenever it rains.",
    "memo-19.txt": "The stage curtain has been eaten by moths. A new curtain in red velvet would cost £900.",
    "damp/walls.md": "# Damp in stone walls\n\nLime plaster reduces damp in stone walls because it lets moisture "
    "escape [5]. Cement render traps moisture inside the wall. It should therefore be stripped from old buildings.",
    "damp/air.md": "# Ventilation against damp\n\nOpening the windows after each event reduces damp from condensation. "
    "An extractor fan in the kitchen removes steam before it reaches the cold walls.",
    "damp/drains.md": "# Drainage and rising damp\n\nA gravel trench around the building reduces damp by leading "
    "rainwater away. Lowering the soil below the floor level keeps the foot of the wall dry.",
    "damp/heat.md": "# Heating and damp\n\nSteady low heating reduces damp better than short bursts of heat. "
    "A dehumidifier dries a damp room within a week, but costs more to run than heating.",
}
