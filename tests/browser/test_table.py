"""Single moves at the table's page, against a real server."""

import pytest

import boardcore as bc
from boardcore.web import Server
from tests.browser.visitor import EXAMPLES, GAMES, PHONE, at_question, press, settled, sit
from tests.web.serving import in_process, in_thread

expect = pytest.importorskip("playwright.sync_api").expect


def test_an_offer_is_made_by_mouse(page, client):
    match = bc.load(GAMES["settlers"], 3).start(3)
    while match.to_act != (0,) or "make an offer" not in map(str, match.actions(0)):
        match.playout(len(match.history), max_steps=1)
    goods = match.state.players[0].goods
    give, get = max(goods, key=goods.get), min(goods, key=goods.get)
    table, tokens = client.serve(match, ["person"] * 3, names=["Ann", "Bo", "Cy"])
    sit(page, client, table, tokens[0])
    for name in "Make an offer", "Offer …", f"Offer {give}", "Ask for …", f"Ask for {get}":
        press(page, name)
    expect(page.locator(".prompt")).to_contain_text(f"So far: offer {give}, ask for {get}")
    press(page, "Done")
    expect(page.locator(".prompt")).to_contain_text(f"Ann offers 1 {give} for 1 {get}")


def tick(page):
    page.locator('.part[aria-checked="false"]:not([aria-disabled])').first.click()
    settled(page)


def ticked(page):
    return page.locator('.part[aria-checked="true"]')


def test_two_browsers_draft_at_once_from_the_lobbys_links(new_page, client):
    ann, name = new_page(), "<img src=x>Bo"
    ann.goto(client.url)
    ann.get_by_label("Name of seat 1").fill("Ann")
    ann.get_by_label("Who plays seat 2").select_option(label="Friend, by link")
    ann.get_by_label("Name of seat 2").fill(name)
    windows = ann.get_by_label("Anytime cards")
    default = bc.load("isle_of_cats").options.anytime_windows
    expect(windows.locator(":checked")).to_have_text(default.capitalize())
    windows.select_option(label="Phases")
    ann.get_by_role("button", name="Start").click()
    bo, watcher = new_page(viewport=PHONE, has_touch=True), new_page()
    bo.goto(ann.get_by_label(f"Link for {name}").input_value())
    watcher.goto(ann.get_by_label("Link for Spectators").input_value())
    press(ann, "Close")
    for page in ann, bo, ann:
        tick(page)
    press(ann, "Confirm")
    for page in ann, watcher:
        expect(page.locator(".prompt b")).to_have_text(f"Waiting for {name}")
    expect(bo.locator(".players .acting")).to_have_count(1)
    expect(ticked(bo)).to_have_count(1)  # the other's move has not disturbed this one
    tick(bo)
    press(bo, "Confirm")
    for page in ann, bo:
        expect(page.locator(".prompt b")).to_have_text("Your turn")
        expect(page.get_by_role("heading", name="Drafted")).to_be_visible()
    assert not watcher.locator(".is-card, .lit").count()
    assert not ann.locator("main img, aside img").count()


def test_clicks_wait_their_turn_while_the_server_is_slow(page, client):
    table, tokens = client.serve(bc.load("isle_of_cats", 2).start(3), ["person"] * 2)
    seat, *_ = client.seats(table, tokens)
    held = []

    def relay(socket):
        server = socket.connect_to_server()

        def send(message):
            if '"menu"' in message and not held:
                held.append(lambda: server.send(message))
            else:
                server.send(message)

        socket.on_message(send)

    page.route_web_socket("**/socket", relay)
    cards = sit(page, client, table, tokens[0]).locator(".part.lit")
    wanted = [cards.nth(n).get_attribute("data-part").split("/")[2] for n in (0, 1)]
    confirm = page.get_by_role("button", name="Confirm")
    for each in cards.nth(0), cards.nth(1), confirm, cards.nth(2):
        each.click(force=True)
    assert not ticked(page).count()
    held[0]()
    expect(page.locator(".notice")).to_contain_text("The table changed before that click")
    assert [action["card"] for action in seat.look()["view"]["answer"]] == wanted


def test_a_move_survives_a_reload_and_a_restart(page, troubles, tmp_path):
    with in_process(tmp_path / "store") as first:
        seat, *_ = first.open("isle_of_cats", "person", "person")
        sit(page, first, seat.table, seat.token)
        tick(page)
        chosen = ticked(page).get_attribute("data-part")
        page.reload()
        expect(ticked(page)).to_have_attribute("data-part", chosen)
        tick(page)
    expect(page.locator(".notice")).to_contain_text("Reconnecting")
    page.get_by_role("button", name="Confirm").click()
    with in_process(tmp_path / "store", port=first.port):
        expect(page.locator(".prompt b")).to_have_text("Waiting for Player 2")
        expect(page.locator(".notice")).to_be_hidden()
        answer = seat.look()["view"]["answer"]
        assert len(answer) == 2
        assert chosen.split("/")[2] == answer[0]["card"]
        page.close()
    troubles[:] = [each for each in troubles if "net::ERR_" not in each]


def test_a_shared_screen_hides_a_hand_until_its_owner_takes_it(page, client):
    match = bc.load("isle_of_cats", 2).start(3)
    table, tokens = client.serve(match, ["person"] * 2, names=["Ann", "Bo"])
    sit(page, client, table, *tokens)
    for seat, name in enumerate(["Ann", "Bo"]):
        expect(page.locator(".curtain h2")).to_have_text(f"Pass the screen to {name}")
        assert not page.locator(".part, .log li").count()
        press(page, f"I am {name}")
        ids = page.locator(".part.lit").evaluate_all("all => all.map((each) => each.dataset.part)")
        assert {id.split("/")[2] for id in ids} == {each.card for each in match.actions(seat)}
        tick(page)
        tick(page)
        press(page, "Confirm")


def test_at_a_shared_screen_the_last_mover_can_undo(page, client):
    table, tokens = client.serve(bc.load(GAMES["hex"], 2).start(3), ["person"] * 2)
    sit(page, client, table, *tokens)
    spots = page.locator(".open").count()
    page.locator(".open").first.click()
    expect(page.locator(".prompt b")).to_have_text("Player 2, your turn")
    press(page, "Undo")
    expect(page.locator(".prompt b")).to_have_text("Player 1, your turn")
    assert page.locator(".open").count() == spots


def test_a_tile_is_laid_by_key_undone_and_dragged(new_page, client):
    match = at_question("isle_of_cats", 2, "place-tile")
    table, tokens = client.serve(match, ["person"] * 2)
    page, (seat, *_) = new_page(), client.seats(table, tokens)
    sit(page, client, table, tokens[0])
    boat, before = page.locator(".is-board").first, seat.look()["view"]

    def outlines(kind):
        return set(
            boat.locator(kind).evaluate_all("all => all.map((e) => e.getAttribute('points'))")
        )

    for key in "n", *["ArrowRight"] * 5, "ArrowUp":
        page.keyboard.press(key)
    ghosts = []
    for key in "rrrrff":
        page.keyboard.press(key)
        ghosts.append(outlines(".frame"))
    assert ghosts[0] != ghosts[1] and ghosts[3] == ghosts[5]
    page.keyboard.press("n")
    ghost = outlines(".frame")
    page.keyboard.press("Enter")
    expect(boat.locator(".changed")).to_be_attached()
    assert outlines(".changed polygon") == ghost
    settled(page)
    page.keyboard.press("u")
    expect(page.locator(".held")).to_be_visible()
    assert seat.look()["view"] == before
    page.locator(".held").drag_to(boat)
    expect(page.locator(".held")).to_have_count(0)
    assert seat.look()["step"] == before["step"] + 1


def test_a_finger_places_the_ghost_before_it_lays_the_tile(new_page, client):
    table, tokens = client.serve(at_question("isle_of_cats", 2, "place-tile"), ["person"] * 2)
    page = new_page(viewport=PHONE, has_touch=True)
    boat = sit(page, client, table, tokens[0]).locator(".aimed svg")
    boat.tap()
    expect(page.locator(".where")).to_contain_text("✓")
    settled(page)
    assert page.locator(".held").count() == 1
    boat.tap()
    expect(page.locator(".held")).to_have_count(0)


def test_a_hint_is_shown_and_a_bot_takes_over_up_to_the_replay(page, client):
    table, tokens = client.serve(bc.load(GAMES["kuhn"], 2).start(3), ["person", "random"])
    sit(page, client, table, tokens[0])
    press(page, "Hint")
    expect(page.locator(".bar .primary")).to_be_visible()
    assert page.locator(".hints button").first.inner_text()[3:] == page.inner_text(".bar .primary")
    press(page, "Seat")
    page.get_by_label("Played by").select_option("random")
    press(page, "Apply")
    with page.expect_download() as saving:
        press(page, "Download the replay")
    assert "<title>" in saving.value.path().read_text()


def test_an_edit_of_the_rules_shows_at_once(page, tmp_path):
    rules, source = tmp_path / "game.py", (EXAMPLES / "tic_tac_toe.py").read_text()
    rules.write_text(source)
    with in_thread(Server([rules])) as client:
        seat, *_ = client.open("tic_tac_toe", "person", "person")
        sit(page, client, seat.table, seat.token)
        press(page, "Mark 4")
        expect(page.locator(".prompt b")).to_have_text("Waiting for Player 2")
        rules.write_text(source + "\nbroken(")
        expect(page.locator(".notice")).to_contain_text("game.py")
        rules.write_text(source + "\nTicTacToe.title = 'Noughts'\n")
        expect(page.locator("h1")).to_contain_text("Noughts")
        expect(page.locator(".prompt b")).to_have_text("Waiting for Player 2")
        page.close()
