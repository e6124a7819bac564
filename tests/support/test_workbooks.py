"""Tables in .xlsx, .xls and .ods files."""

import csv
import datetime
import sys
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

import boardcore as bc
from boardcore.support import workbooks
from boardcore_isle_of_cats.loading.box import TABLES as ISLE
from boardcore_wild_serengeti.loading.box import TABLES as SERENGETI

TABLE = bc.ComponentTable("unused.csv", ["id", "cost"], optional=["note"], key="id")
HEADER = ["id", "cost", "note"]
DAY = datetime.date(2025, 7, 14)
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")


def write_xlsx(path, sheets, merge):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
        if merge:
            y, x = merge
            sheet.merge_cells(None, y + 1, x + 1, y + 2, x + 1)
    book.save(path)


def write_xls(path, sheets, merge):
    book = xlwt.Workbook()
    date = xlwt.easyxf(num_format_str="D-MMM")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for y, row in enumerate(rows):
            for x, value in enumerate(row):
                if value is not None:
                    sheet.write(y, x, value, *[date] * (value == DAY))
        if merge:
            sheet.merge(merge[0], merge[0] + 1, merge[1], merge[1])
    book.save(path)


def write_ods(path, sheets, merge):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        book.spreadsheet.addElement(sheet)
        for y, row in enumerate(rows):
            line = table.TableRow()
            sheet.addElement(line)
            for x, value in enumerate(row or [None]):
                kind = {
                    str: {"valuetype": "string"},
                    bool: {"valuetype": "boolean", "booleanvalue": value},
                    datetime.date: {"valuetype": "date", "datevalue": str(value)},
                    type(None): {},
                }.get(type(value), {"valuetype": "float", "value": value})
                cell = table.TableCell(**kind)
                if value is not None:
                    cell.addElement(text.P(text=str(value)))
                if (y, x) == merge:
                    cell.setAttribute("numberrowsspanned", 2)
                line.addElement(cell)
    book.save(path)


@pytest.fixture(params=[write_xlsx, write_xls, write_ods])
def workbook(request, tmp_path):
    def write(merge=None, **sheets):
        path = tmp_path / f"deck.{request.param.__name__.removeprefix('write_')}"
        request.param(path, sheets, merge)
        return path

    return write


def raw_ods(path, *rows):
    spaces = " ".join(f'xmlns:{n}="urn:{n}"' for n in ("office", "table", "text", "calcext"))
    body = "".join(f"<table:table-row{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Deck">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_cells(*words, more=""):
    cell = '<table:table-cell {} office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    return "".join(cell.format(more, escape(word)) for word in words)


def rezipped(path, name, change):
    with zipfile.ZipFile(path) as old:
        parts = {part: old.read(part) for part in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for part, data in parts.items():
            new.writestr(part, change(data) if part == name else data)


@pytest.mark.parametrize(
    ("game", "name", "source"),
    [("isle_of_cats", "cards", ISLE["cards"]), ("wild_serengeti", "scenes", SERENGETI["scenes"])],
)
def test_a_workbook_gives_the_game_and_save_of_its_csv(workbook, game, name, source):
    lines = list(csv.reader(source.path.read_text().splitlines()))
    rows = [[int(cell) if cell.isdigit() else cell or None for cell in line] for line in lines]
    path = workbook(Notes=[["Read me"]], Deck=[[], ["My deck"], *rows], Later=rows[:2])
    ours, theirs = (bc.load(game, **{name: each}).start(seed=1) for each in (path, source.path))
    path.unlink()
    assert ours.to_json() == theirs.to_json()
    assert bc.from_json(ours.to_json()).view(0) == theirs.view(0)


def test_values_read_as_a_spreadsheet_shows_them(workbook):
    rows = [
        HEADER,
        [1, 2.0, True],
        [" 獅子 ", 0.1 + 0.2, None, DAY],
        [],
        HEADER,
        [123456789012, -3],
    ]
    assert TABLE._read(workbook(Deck=rows))._records() == [
        {"id": "1", "cost": "2", "note": "TRUE"},
        {"id": "獅子", "cost": "0.3", "note": ""},
        {"id": "123456789012", "cost": "-3", "note": ""},
    ]


def test_errors_count_the_empty_rows_above_the_table(workbook):
    rows = TABLE._read(workbook(Deck=[[], [], [None, *HEADER], [], [None, "a", "two"]]))
    with pytest.raises(bc.DataError, match=r"deck\.\w+, sheet 'Deck', row 5: 'two' in column cost"):
        rows[0].number("cost")


def test_the_nearest_header_is_named(workbook):
    with pytest.raises(bc.DataError, match="sheet 'B', row 2: the header lacks cost"):
        TABLE._read(workbook(A=[], B=[[], ["id", "price"]]))


def test_a_date_is_explained(workbook):
    with pytest.raises(bc.DataError, match=r"row 3: column id holds a date.*7-14.*as text"):
        TABLE._read(workbook(Deck=[[], HEADER, [DAY, 1]]))


def test_a_merged_cell_is_not_taken_for_an_empty_one(workbook):
    with pytest.raises(bc.DataError, match="row 3: column note is part of a merged cell"):
        TABLE._read(workbook(merge=(1, 2), Deck=[HEADER, ["a", 1, "both"], ["b", 2]]))


def test_a_merged_title_does_no_harm(workbook):
    assert len(TABLE._read(workbook(merge=(0, 0), Deck=[["Title"], [], HEADER, ["a", 1]]))) == 1


def test_a_cut_file_is_refused(workbook):
    path = workbook(Deck=[HEADER, ["a", 1]])
    path.write_bytes(path.read_bytes()[:700])
    with pytest.raises(bc.DataError, match="cannot be read as a workbook"):
        TABLE._read(path)


def test_the_sheet_that_is_named_for_a_table_comes_first(workbook):
    sheets = {"Sister lessons": [HEADER, ["hers", 1]], "Family lessons": [HEADER, ["ours", 1]]}
    assert TABLE._replaced(workbook(**sheets), "family_lessons", None)[0]["id"] == "ours"


def test_hidden_sheets_come_last_and_the_suffix_does_not_matter(tmp_path):
    path = tmp_path / "deck.csv"
    write_xlsx(path, {"A": [], "Hidden": [HEADER, ["old", 1]], "B": [HEADER, ["new", 1]]}, None)
    assert TABLE._read(path)[0]["id"] == "new"


@pytest.mark.parametrize(("cell", "said"), [("#REF!", "'s error"), ("=1+1", " with no result")])
def test_a_broken_formula_is_not_taken_for_an_empty_cell(tmp_path, cell, said):
    path = tmp_path / "deck.xlsx"
    write_xlsx(
        path, {"A": [[cell]], "Deck": [[None] * 26 + HEADER, [None] * 26 + ["a", 1, cell]]}, None
    )
    with pytest.raises(bc.DataError, match=f"row 2: column note holds a formula{said}"):
        TABLE._read(path)


def test_an_error_in_an_xls_is_refused_only_in_a_column_that_is_read(tmp_path):
    book, path = xlwt.Workbook(), tmp_path / "deck.xls"
    sheet = book.add_sheet("Deck")
    for y, row in enumerate([[*HEADER, "check"], ["a", 1]], 1):
        for x, value in enumerate(row, 1):
            sheet.write(y, x, value)
    sheet.row(3).set_cell_error(4, "#REF!")
    book.save(path)
    assert len(TABLE._read(path)) == 1
    sheet.row(2).set_cell_error(3, "#REF!")
    book.save(path)
    with pytest.raises(bc.DataError, match="row 3: column note holds a formula's error"):
        TABLE._read(path)


def test_a_row_filled_only_in_other_columns_is_skipped(workbook):
    rows = [[*HEADER, "printed"], ["a", 1, None, True], [None, None, None, False]]
    assert len(TABLE._read(workbook(Deck=rows))) == 1


def test_a_formula_gives_its_saved_result(tmp_path):
    path = tmp_path / "deck.xlsx"
    write_xlsx(path, {"Deck": [HEADER, ["a", "=1+1"]]}, None)
    rezipped(
        path,
        "xl/worksheets/sheet1.xml",
        lambda xml: (
            xml.replace(b"</f>", b"</f><v>2</v>").replace(b"<v />", b"").replace(b"<v></v>", b"")
        ),
    )
    assert TABLE._read(path)[0].number("cost") == 2


def test_an_error_as_libreoffice_saves_it(tmp_path):
    error = (
        '<table:table-cell table:formula="of:=1/0" office:value-type="string" '
        'office:string-value="" calcext:value-type="error"><text:p>#DIV/0!</text:p>'
        "</table:table-cell>"
    )
    path = raw_ods(
        tmp_path / "deck.ods",
        ">" + ods_cells(*HEADER),
        ' table:number-rows-repeated="3"><table:table-cell/>',
        ">" + ods_cells("1", more='table:number-columns-repeated="2"') + error,
    )
    with pytest.raises(bc.DataError, match="row 5: column note holds a formula's error"):
        TABLE._read(path)


def test_a_password_is_named(tmp_path):
    path = raw_ods(tmp_path / "deck.ods")
    locked = b"<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    rezipped(path, "META-INF/manifest.xml", lambda _: locked)
    with pytest.raises(bc.DataError, match="protected by a password"):
        TABLE._read(path)


@pytest.mark.parametrize("far", ["K100000", "Z1048576", "XFD1048576"])
def test_a_stray_far_cell_is_refused_only_in_the_sheet_that_is_needed(tmp_path, far):
    book, path = openpyxl.Workbook(), tmp_path / "deck.xlsx"
    for sheet in (book.active, book.create_sheet()):
        sheet.append(HEADER)
        sheet.append(["a", 1])
    sheet[far] = "stray"
    book.save(path)
    assert len(TABLE._read(path)) == 1
    book.remove(book.active)
    book.save(path)
    with pytest.raises(bc.DataError, match="at most 1,000,000 cells"):
        TABLE._read(path)


@linux
def test_repeats_cannot_exhaust_the_memory(tmp_path):
    cells = ods_cells("x", more='table:number-columns-repeated="50"')
    path = raw_ods(tmp_path / "deck.ods", f' table:number-rows-repeated="1000000">{cells}')
    with pytest.raises(bc.DataError, match="too large once unpacked"):
        TABLE._read(path)


def test_a_file_that_unpacks_to_too_much_is_refused(tmp_path):
    path = raw_ods(tmp_path / "deck.ods", ">" + ods_cells(*HEADER) + " " * 2**25)
    with pytest.raises(bc.DataError, match="at most 32 MiB"):
        TABLE._read(path)


def test_reading_has_a_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_SECONDS", 0)
    with pytest.raises(bc.DataError, match="takes over 0 seconds"):
        TABLE._read(raw_ods(tmp_path / "deck.ods"))


@pytest.mark.parametrize("typed", ["14-Jul", "Jul-14", "7/14/2025", "2025-07-14", "7月14日"])
def test_a_date_in_a_csv_of_cards_is_explained(typed):
    cards = [{"numbers": typed, "name": "a", "type": "rescue", "cost": 1}]
    with pytest.raises(bc.DataError, match="looks like a date"):
        bc.load("isle_of_cats", cards=cards)
