import pytest

import boardcore as bc
from boardcore_wild_serengeti import WildSerengeti
from boardcore_wild_serengeti.loading.box import TABLES


@pytest.mark.parametrize("players", [2, 4])
def test_a_typed_table_scores_as_the_match_did(players):
    game, completed = bc.load("wild_serengeti", players, specialists=True), 0
    for seed in range(20):
        match = game.start(seed)
        result = match.playout(seed)
        typed = [
            {
                "gallery": [game.scenes[number].id for number in player.gallery],
                "specialist": game.specialists[player.specialist[0]].id.title(),
                "awards": player.award_points,
            }
            for player in match.state.players
        ]
        sheet = WildSerengeti.judge({"players": typed, "stand_ins": True})
        assert tuple(row["breakdown"] for row in sheet["players"]) == result.breakdown
        assert tuple(sheet["winners"]) == result.winners
        completed += sum(len(player["gallery"]) for player in typed)
    assert completed > 5


def test_points_and_likes_can_stand_for_a_gallery():
    position = {"players": [{"scenes": 128, "likes": 3}], "stand_ins": True}
    sheet = WildSerengeti.judge(position, difficulty="medium")
    assert sheet["players"][0]["total"] == 134
    assert (sheet["target"], sheet["winners"]) == ({"total": 155}, [])
    assert sheet["note"] == "Scored with our stand-ins for these tables: likes, targets."


@pytest.mark.parametrize(
    ("players", "table"),
    [
        ([{"gallery": [1]}, {}], "scenes"),
        ([{"likes": 1}, {}], "likes"),
        ([{"specialist": "cook"}, {}], "specialist_cards"),
        ([{}], "targets"),
    ],
)
def test_a_real_table_is_never_scored_from_stand_ins(players, table):
    with pytest.raises(bc.DataError, match=f"table {table} holds our stand-ins.*-o {table}=FILE"):
        WildSerengeti.judge({"players": players})
    assert "note" not in WildSerengeti.judge({"players": players}, **{table: TABLES[table].path})


def test_an_expansions_cards_are_no_stand_ins():
    card = {"id": "new", "type": "line", "animals": "lion zebra", "reward": 9, "icons": ""}
    more = [bc.Expansion("more", "wild_serengeti", tables={"scenes": [card]})]
    sheet = WildSerengeti.judge({"players": [{"gallery": ["new"]}, {}]}, expansions=more)
    assert sheet["players"][0]["total"] == 9
    with pytest.raises(bc.DataError, match="stand-ins"):
        WildSerengeti.judge({"players": [{"gallery": ["new", 1]}, {}]}, expansions=more)


@pytest.mark.parametrize(("target", "winners"), [(109, [0]), (110, [])])
def test_points_from_the_box_need_no_table(target, winners):
    player = {"scenes": 90, "awards": 3, "like_points": 10, "specialist_points": 7}
    sheet = WildSerengeti.judge({"players": [player], "target": target})
    assert sheet["players"][0]["total"] == 110
    assert (sheet["winners"], "note" in sheet) == (winners, False)


def test_what_rests_on_an_untyped_gallery_is_asked_for():
    with pytest.raises(bc.DataError, match=r"tied on 50 points.*`completed`"):
        WildSerengeti.judge({"players": [{"scenes": 50}, {"scenes": 50}]})
    tied = [{"scenes": 50, "completed": 6}, {"scenes": 50, "completed": 7}]
    assert WildSerengeti.judge({"players": tied})["winners"] == [1]
    with pytest.raises(bc.DataError, match="a specialist scores the gallery"):
        WildSerengeti.judge({"players": [{"scenes": 5, "specialist": "cook"}], "stand_ins": True})


def test_every_fault_is_told_at_once():
    players = [
        {"gallery": [1, 999], "award": 3},
        {"name": "Bo", "gallery": ["1"], "specialist": "x"},
    ]
    faults = "4 faults.*`award`.*no scene 999.*Bo: there is no specialist 'x'.*scene 1 is on the"
    with pytest.raises(bc.DataError, match=f"(?s){faults}"):
        WildSerengeti.judge({"players": players, "stand_ins": True})
