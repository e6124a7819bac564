"""The limits on outside input: each one's last accepted value, and its first refused."""

import json

import pytest

import boardcore as bc
from boardcore.engine.saves import text as save_text
from boardcore.support.documents import read_document
from tests.engine.toys import Speak, Toy, play_out, toy


def test_a_save_may_fill_64_mib(tmp_path):
    data = Toy(2).start(0).to_json()
    assert bc.from_json(data.ljust(2**26), game=Toy).to_json() == data
    with pytest.raises(bc.SaveError, match="over the limit of 64 MiB"):
        bc.from_json(data.ljust(2**26 + 1), game=Toy)
    with (tmp_path / "big").open("wb") as file:
        file.truncate(2**26 + 1)
    with pytest.raises(bc.SaveError, match="big is over the limit of 64 MiB"):
        bc.restore(tmp_path / "big")


def test_the_values_and_the_depth_of_a_save_are_limited():
    for data, message in [
        (b"[" + b"0," * 3_999_998 + b"0]", "not a boardcore save"),
        (b"[" + b"0," * 3_999_999 + b"0]", "limit of 4,000,000 brackets, commas and quotes"),
        (b"[" * 100 + b"]" * 100, "not a boardcore save"),
        (b"[" * 101 + b"]" * 101, "nested too deeply: the limit is 100 levels"),
        (b'["]\\\\","\\"]",' * 101, "nested too deeply"),
        (json.dumps(["\\", '"' + "[" * 200]), "not a boardcore save"),
    ]:
        with pytest.raises(bc.SaveError, match=message):
            bc.from_json(data)


def test_a_save_that_would_not_open_is_not_written(tmp_path, monkeypatch):
    match, path = Toy(2).start(0), tmp_path / "match.json"
    match.save(path)
    monkeypatch.setattr(save_text, "MAX_BYTES", path.stat().st_size)
    with pytest.raises(bc.SaveError, match="over the limit"):
        play_out(match).save(path)
    assert bc.restore(path, game=Toy).history == ()


def test_an_action_may_fill_10_000_bytes():
    game = Toy(2)
    for read, text in (game.parse_action, "pass"), (game.decode_action, '{"type":"pass"}'):
        assert read(text.ljust(10_000)) == bc.PASS
        with pytest.raises(bc.IllegalAction):
            read(text.ljust(10_001))


def loaded(given):
    tables = {"cards": bc.ComponentTable("unused.csv", ["id", "text"], key="id")}
    cls = type("Tabled", (Toy,), {"tables": tables})
    return cls(2, cards=given).rows("cards")


def cards(count, text=""):
    return [{"id": number, "text": text} for number in range(count)]


@pytest.mark.parametrize(
    ("most", "more", "message"),
    [
        (cards(10_000), cards(10_001), "at most 10,000 rows"),
        (cards(1, "x" * 5000), cards(1, "x" * 5001), "row 1: column text is too long"),
        (cards(838, "x" * 5000), cards(839, "x" * 5000), "over the limit of 4 MiB"),
        ([{"id": "x" * 200, "text": ""}], [{"id": "x" * 201, "text": ""}], "over 200 characters"),
        (cards(1, 10**100), cards(1, 10**5001), "row 1: a cell is too large"),
    ],
    ids=["rows", "cell", "size", "key", "number"],
)
def test_a_table_is_limited(most, more, message):
    assert len(loaded(most)) == len(most)
    with pytest.raises(bc.DataError, match=message):
        loaded(more)


def test_a_file_of_a_table_or_a_position_is_limited(tmp_path):
    path = tmp_path / "typed"
    for read, text, mib in (loaded, b"id,text\n1,a\n", 4), (read_document, b"a = 1\n", 1):
        path.write_bytes(
            text + (b" " * 1023 + b"\n") * (mib * 1024 - 1) + b" " * (1024 - len(text))
        )
        assert len(read(path)) == 1
        path.write_bytes(path.read_bytes() + b" ")
        with pytest.raises(bc.DataError, match=f"over the limit of {mib} MiB"):
            read(path)


@pytest.mark.parametrize("line", ["KEY = 1", "[KEY]", "x = {KEY = 1}", "x = {y = 1, KEY = 1}"])
@pytest.mark.parametrize("part", ["a", "a\t", '"!"', "'\"'", r'"\""'])
def test_a_toml_key_has_at_most_20_parts(tmp_path, line, part):
    path = tmp_path / "table.toml"
    path.write_text(line.replace("KEY", ".".join([part] * 20)))
    assert len(read_document(path)) == 1
    path.write_text(line.replace("KEY", ".".join([part] * 21)))
    with pytest.raises(bc.DataError, match="nested too deeply"):
        read_document(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,text\n1,a\nsee the rulebook\n", "row 3: it has only one cell"),
        ("id,text\n1,a\n2;b\n", "row 3: it has only one cell: separate its cells with ','"),
        ("id,text\n1,a\0b\n", "not a text file"),
    ],
)
def test_a_line_that_is_no_row_is_not_read_as_one(tmp_path, text, message):
    (tmp_path / "cards.csv").write_text(text)
    with pytest.raises(bc.DataError, match=message):
        loaded(tmp_path / "cards.csv")


@pytest.mark.parametrize("path", ["\ud800", "a\0", b"a", 3], ids=ascii)
def test_what_is_no_path_is_refused(path):
    for use in (loaded, bc.restore, Toy(2).start(0).save):
        with pytest.raises(bc.BoardcoreError, match="is not a file's path"):
            use(path)


class Loose(bc.Options):
    rate: float = 1.0
    rates: tuple[float, ...] = ()
    motto: str = ""


@pytest.mark.parametrize("given", [{"rate": "nan"}, {"rates": "1 inf"}, {"motto": "\udce9"}])
def test_an_option_that_no_save_can_hold_is_refused(given):
    cls = type(toy(*Toy(2).flow(), options=Loose()))
    assert cls(2, rate="0.5", rates="1 2", motto="é").options == Loose(0.5, (1, 2), "é")
    with pytest.raises(bc.LoadError, match="option"):
        cls(2, **given)


def test_a_long_save_is_read_in_parts_to_the_same_effect():
    match = toy(bc.Turns(Speak), players=2).start(0)
    for number in range(9000):
        match.play(number % 2, bc.PASS)
    for saved in match, match.resample(0, 0):
        data = saved.to_json()
        assert len(data) > save_text._LONG_BYTES and save_text.parsed(data) == json.loads(data)
        assert bc.from_json(data, game=match.game).events(0) == saved.events(0)
