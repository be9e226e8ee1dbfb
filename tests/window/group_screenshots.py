"""The picture of a group being edited."""

from setout import api

from harness import timeout
from screenshots import dress, picture
from stagehand import begin, run


@timeout(300)
def test_an_open_group(ui):
    api.add_block((17, 12, 0.2), (5, 4, -0.1), "Floor")
    back = api.add_block((3.6, 0.2, 2.6), (0, 1.4, 1.3), "Back")
    api.cut_opening(back, "-Y", (1.4, 0.9), (1.6, 1.2))
    side = api.add_block((0.2, 2.6, 2.6), (-1.7, 0, 1.3), "Side")
    counter = api.add_block((2.2, 0.6, 1), (0.2, -0.9, 0.5), "Counter")
    first = api.make_group([back, side, counter], "Booth")
    row = [first, *api.repeat([first], 2, (5, 0, 0))]
    for copy in api.repeat(row, 1, (0, 7, 0)):
        api.reflect([copy], api.position(copy), (1, 0, 0), copy=False)
    yield from dress(ui)
    yield from begin(ui, "select", row[1])
    run(ui, "setout.open_group")
    ui.look((11, -15, 12), (7.6, 3, 0))
    yield from ui.tick(2)
    yield from ui.click(ui.pixel((5.2, -0.9, 1)))
    yield from ui.key("FIVE")
    yield from ui.type("0.3")
    yield from picture(ui, "groups")
