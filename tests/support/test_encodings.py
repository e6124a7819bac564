"""Text in the encodings that editors and spreadsheets save."""

import pytest

import boardcore as bc
from boardcore.support.documents import read_document
from boardcore.support.files import text_of

pytestmark = pytest.mark.filterwarnings("error")
TABLE = bc.ComponentTable("unused.csv", ["id", "cost"], key="id")
TEXTS = ["{}", "id\n1", "a,b\n" + "~~##~/#~" * 999, "id\n" + "獅子一万" * 999, "a=Ã©\n", "a,😀"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_is_read_exactly_and_in_silence(encoding, mark):
    for text in TEXTS:
        assert text_of((mark + text).encode(encoding), None, "it", "", bc.DataError) == text


CODE_PAGES = [("cp1252", "Löwe"), ("big5", "獅子"), ("gbk", "狮子"), ("cp1251", "Лев")]


def deck(name):
    rows = [f"{n},line,hyena vulture@rock,2,like" for n in [*range(21), name]]
    return "\r\n".join(["id,type,animals,reward,icons", *rows])


@pytest.mark.parametrize(("encoding", "name"), CODE_PAGES)
def test_a_code_page_is_refused_until_it_is_named(tmp_path, encoding, name):
    path = tmp_path / "deck.csv"
    path.write_bytes(deck(name).encode(encoding))
    said = r"deck.csv, line 23: the text is not UTF-8.*UTF-8 or as \.xlsx.*encoding=.*--encoding"
    with pytest.raises(bc.DataError, match=said):
        bc.load("wild_serengeti", scenes=path)
    game = bc.load("wild_serengeti", scenes=path, encoding=encoding)
    path.unlink()
    assert bc.from_json(game.start(0).to_json()).game.scenes[-1].id == name


def test_a_games_own_table_declares_its_code_page(tmp_path):
    path = tmp_path / "deck.csv"
    path.write_bytes("id\n獅子".encode("big5"))
    with pytest.raises(bc.DataError, match=r"line 2: .*ComponentTable\(.*encoding="):
        bc.ComponentTable(path, ["id"])._read(path)
    assert bc.ComponentTable(path, ["id"], encoding="big5")._read(path)[0]["id"] == "獅子"


@pytest.mark.parametrize("encoding", ["klingon", "hex", 7, "a\0"])
def test_an_unknown_encoding_is_named(tmp_path, encoding):
    path = tmp_path / "deck.csv"
    path.write_text(deck("x"))
    with pytest.raises(bc.DataError, match="unknown encoding"):
        bc.load("wild_serengeti", scenes=path, encoding=encoding)


def test_a_position_in_a_code_page(tmp_path):
    path = tmp_path / "table.toml"
    path.write_bytes('fish = 1\nboat = "Möwe"'.encode("cp1252"))
    with pytest.raises(bc.DataError, match=r"line 2: .*save it as UTF-8, or .*--encoding"):
        read_document(path)
    assert read_document(path, "cp1252") == {"fish": 1, "boat": "Möwe"}


def test_a_save_in_a_code_page_is_refused(tmp_path):
    path = tmp_path / "deck.csv"
    path.write_text(deck("Löwe"), "utf-8")
    saved = bc.load("wild_serengeti", scenes=path).start(0).to_json()
    with pytest.raises(bc.SaveError, match=r"line \d+: the text is not UTF-8.*save it as UTF-8"):
        bc.from_json(saved.decode().encode("cp1252"))


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize(("cell", "said"), [(b"\xe9", "line 2: "), (b"\0", "not a text file")])
def test_any_other_file_is_refused_with_the_fix(tmp_path, mark, cell, said):
    path = tmp_path / "deck.csv"
    path.write_bytes(mark + b"id,cost\n" + cell + b",1")
    with pytest.raises(bc.DataError, match=rf"{said}.*UTF-8 or as \.xlsx"):
        TABLE._read(path)
