"""Card lists as people keep them."""

import pytest

import boardcore as bc


@pytest.fixture
def read(tmp_path):
    def read(given, columns, **how):
        path = tmp_path / "cards.csv"
        table = bc.ComponentTable(path, columns, **how)
        if isinstance(given, str):
            path.write_text(given, "utf-8", newline="")
        return table._read(path if isinstance(given, str) else given)._records()

    return read


@pytest.mark.parametrize("header", ["Town A,Length,Off-road", "town_a,LENGTH, off road"])
def test_columns_are_read_under_their_declared_names(read, header):
    expected = [{"Town A": "Ash", "Length": "2", "Off-road": "yes"}]
    how = {"columns": ["Town A", "Length"], "optional": ["Off-road"], "key": "Town A"}
    assert read(f"{header}\nAsh,2,yes\n{header}\n", **how) == expected
    assert read([dict(zip(header.split(","), ["Ash", 2, "yes"], strict=True))], **how) == expected
    assert read(expected, **how) == expected


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"Take wood, clay, or grain.\nDraw."', "Take wood, clay, or grain. Draw."),
        ('"Rest.\r\nTake a, b, or c."', "Rest. Take a, b, or c."),
        (' "Say ""a"", b,\n\nc, d"  ', 'Say "a", b, c, d'),
    ],
)
def test_a_quoted_text_of_several_lines_is_one_cell(read, cell, text):
    rows = read(f"name,cost,text\r\nMill,2,{cell}\r\nWell,1,Drink.", ["name", "cost", "text"])
    assert [row["text"] for row in rows] == [text, "Drink."]


@pytest.mark.parametrize(
    "rows",
    [
        'Mill,2,"Grind',
        'Mill,2,"Grind\nWell,1,Drink\n',
        'Mill,2,"Grind\nWell,1,"Drink, rest"\n',
        'Mill,",Grind\nWell,",Drink\n',
        'Mill,2,"\nWell,1,"\n',
    ],
)
def test_a_stray_quote_never_swallows_a_row(read, rows):
    with pytest.raises(bc.DataError, match="row 3: a quotation mark is never closed"):
        read(f'name,cost,text\nInn,1,"Eat.\nSleep."\n{rows}', ["name", "cost", "text"])


@pytest.mark.parametrize(
    ("typed", "column"),
    [
        ("values", "value"),
        ("Value (points)", "value"),
        ("ruel", "rule"),
        ("color", "colours"),
        ("half basket", "half_baskets"),
    ],
)
def test_a_slip_in_an_optional_columns_name_is_refused(read, typed, column):
    for given in f"id,{typed}\na,1", [{"id": "a", typed: 1}]:
        with pytest.raises(bc.DataError, match=f"row 1: .*{typed[:4]}.*: rename it {column},"):
            read(given, ["id"], optional=[column])
    assert read(f"id,{typed},{column}\na,1,2", ["id"], optional=[column])[0][column] == "2"


def test_other_columns_are_no_slips(read):
    rows = read("id,role,rule text,rules,\na,1,2,3,", ["id", "rules"], optional=["rule"])
    assert rows == [{"id": "a", "rules": "3", "rule": ""}]


def test_a_dict_that_gives_a_column_twice_is_refused(read):
    with pytest.raises(bc.DataError, match="remove one column cost"):
        read([{"cost": 1, "Cost": 2}], ["cost"])


@pytest.mark.parametrize("key", ["id", None])
def test_a_row_with_nothing_for_the_game_is_no_component(read, key):
    text = "done,id,cost\nTRUE,a,1\nFALSE,,\nFALSE,b,2"
    dicts = [dict(zip(["done", "id", "cost"], row.split(","), strict=True)) for row in text.split()]
    for given in text, dicts[1:]:
        assert [row["id"] for row in read(given, ["id", "cost"], key=key)] == ["a", "b"]


def test_a_row_of_totals_is_no_component(read):
    with pytest.raises(bc.DataError, match="row 4: it is the total of column cost"):
        read("id,cost\na,1\nb,2\nTotal:,3", ["id", "cost"])
    for last in "Total,4", "c,3":
        assert len(read(f"id,cost\na,1\nb,2\n{last}", ["id", "cost"])) == 3


def test_a_formulas_error_is_no_text(read):
    with pytest.raises(bc.DataError, match="row 2: column text holds a formula's error, #REF!"):
        read("id,text\na,#REF!", ["id", "text"])
    assert read("id,text\n#1,#REF!", ["id"]) == [{"id": "#1"}]


@pytest.mark.parametrize(("cell", "number"), [("1.200E+03", 1200), ("\u22122", -2), ("3,0", 3)])
def test_numbers_as_spreadsheets_format_them(cell, number):
    assert bc.Row("here", 1, {"n": cell}).number("n", least=-9, most=9999) == number


@pytest.mark.parametrize("cell", ["1.000", "1,000", "1 000"])
def test_a_thousand_is_never_taken_for_one(cell):
    with pytest.raises(bc.DataError, match="no separator of thousands"):
        bc.Row("here", 1, {"n": cell}).number("n")


def test_an_empty_row_that_a_save_holds_stays(read):
    assert read([{"id": "a"}, {"id": ""}], ["id"]) == [{"id": "a"}, {"id": ""}]


def test_the_editions_include_what_earlier_releases_read(tmp_path):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text("id,values,Rule,note\na,5,x,\n,,,to do")
    new.write_text("id,value\na,5")
    table = bc.ComponentTable(new, ["id"], optional=["value", "Rule"], superseded=[old])
    editions = table._editions().values()
    blank = {"id": "", "value": "", "Rule": ""}
    assert [blank | {"id": "a"}, blank] in editions
    assert [blank | {"id": "a", "value": "5"}] in editions
