"""Files of rows that an editor or a spreadsheet has saved again."""

import csv
import io
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import boardcore as bc
from boardcore.arena import read_rows
from boardcore.arena.plan import RunPlan
from boardcore.arena.rowfiles.writing import RowWriter

BOTS = "bazaar.py:Brittle,random"


def table(change=list, **dialect):
    def resave(data):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows(change(csv.reader(data.decode().splitlines())))
        return text.getvalue().encode()

    return resave


def cell(column, change):
    def edit(lines):
        header, first, *rest = lines
        first[header.index(column)] = change(first[header.index(column)])
        return [header, first, *rest]

    return table(edit)


def breaks(newline):
    return lambda data: newline.join([*data.splitlines(), b""])


EDITORS = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": breaks(b"\r\n"),
    "lf": breaks(b"\n"),
    "cr": breaks(b"\r"),
    "blank lines": breaks(b"\n\n"),
    "no last line break": bytes.rstrip,
    "twice": lambda data: data + data,
}
SPREADSHEETS = {
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "spaces round quotes": lambda data: table(quoting=csv.QUOTE_ALL, delimiter="|")(data).replace(
        b"|", b" , "
    ),
    "empty rows": table(lambda lines: [*lines, [""] * 20]),
    "columns moved": table(lambda lines: [line[::-1] for line in lines]),
    "an index": table(lambda lines: [[n or "", *line] for n, line in enumerate(lines)]),
    "decimals": cell("seed", lambda seed: f"{seed}.00"),
    "an apostrophe": cell("moves", lambda moves: f"'{moves}"),
}


@pytest.mark.parametrize(
    ("name", "how"),
    [("rows.jsonl", how) for how in EDITORS] + [("rows.csv", h) for h in EDITORS | SPREADSHEETS],
)
def test_a_resaved_file_reads_and_resumes(game, run, name, how):
    path, expected = Path(name), run(game, BOTS, 12)
    run(game, BOTS, 8, rows=path)
    path.write_bytes((EDITORS | SPREADSHEETS)[how](path.read_bytes()))
    assert list(read_rows(path)) == expected[1][:8] * (2 if how == "twice" else 1)
    assert run(game, BOTS, 12, rows=path) == expected
    assert list(read_rows(path)) == expected[1]


def test_sorting_keeps_a_users_column(game, run):
    def annotated(lines):
        header, *rest = lines
        return [[*header, "notes"], *([*line, f"é {line[2]}"] for line in reversed(rest))]

    path = Path("rows.csv")
    run(game, "random", 3, rows=path)
    path.write_bytes(b"\xef\xbb\xbf" + table(annotated)(path.read_bytes()))
    run(game, "random", 4, rows=path)
    lines = path.read_text("utf-8").splitlines()
    assert lines[0].startswith("\ufeff")
    assert [cells["notes"] for cells in csv.DictReader(lines)] == ["é 0", "é 1", "é 2", ""]


@pytest.mark.parametrize(
    ("resave", "said"),
    [
        (cell("seed", lambda seed: f"{int(seed):.5E}"), "line 2 .* column seed"),
        (cell("moves", lambda _: '["pass"]'), "line 2: it has 1 moves, but its length is 4"),
        (cell("moves", lambda moves: moves[:20]), "line 2 .* column moves is not JSON"),
        (cell("moves", lambda _: "zlib:eNqLVipILC5W"), "line 2 .* moves was changed or cut short"),
        (cell("error", lambda _: "two\nlines"), "line 2 .* a cell has a line break"),
        (lambda data: data.replace(b'}]"', b'}]"x'), "line 2 .* quotation mark"),
        (table(lambda lines: [line[:-1] for line in lines]), "no column breakdown"),
        (table(lambda lines: [["My run"], *lines]), "line 1 is not the header"),
        (lambda data: data + b"Total,4", "line 6 is not a game's row"),
        (lambda data: data.decode().encode("utf-16"), "save the file as UTF-8"),
    ],
)
def test_what_cannot_be_read_is_refused_untouched(game, run, resave, said):
    path = Path("rows.csv")
    run(game, "random", 4, rows=path)
    path.write_bytes(before := resave(path.read_bytes()))
    with pytest.raises(bc.DataError, match=said):
        list(read_rows(path))
    with pytest.raises(bc.DataError, match=said):
        run(game, "random", 6, rows=path)
    assert path.read_bytes() == before


def test_a_rounded_seed_is_not_resumed(game, run):
    path = Path("rows.csv")
    run(game, "random", 2, rows=path)
    path.write_bytes(cell("seed", lambda seed: round(int(seed), -6))(path.read_bytes()))
    with pytest.raises(bc.DataError, match="was edited: game 0"):
        run(game, "random", 4, rows=path)


def written(game, row, moves):
    """The row with other moves, and the cell that a file then has for them."""
    row = msgspec.structs.replace(row, moves=tuple(moves), length=len(moves))
    with closing(RowWriter("long.csv", RunPlan(game, "random", 0))) as file:
        file.add([row])
    assert list(read_rows("long.csv")) == [row]
    header, line = Path("long.csv").read_text("utf-8").splitlines()
    return line.split(",", header.split(",").index("moves"))[-1].partition(',"{')[0]


def test_a_long_game_fits_in_a_spreadsheets_cell(game, run):
    _, (row,) = run(game, "random", 1)
    rng = bc.Rng(1)
    moves = [f"place piece-{rng.choice(range(40))} at {rng.choice(range(50))}" for _ in range(6500)]
    assert len(written(game, row, moves)) <= 32_767


def test_the_longest_game_reads_back(game, run):
    _, (row,) = run(game, "random", 1)
    cell = written(game, row, [f"take {n * n}" for n in range(100_000)])
    with pytest.raises(csv.Error, match="field limit"):  # the user's own limit stands
        next(csv.reader([cell]))


def test_any_text_of_an_action_stays_whole_and_is_no_formula(game, run):
    _, (row,) = run(game, "random", 1)
    assert written(game, row, ["=1+1", 'say "a;b", c', "猫 \\"]).startswith('"[')


def test_a_row_torn_at_any_byte_is_left_out(game, run):
    path = Path("rows.csv")
    _, rows = run(game, "random", 2, rows=path)
    whole = path.read_bytes().rstrip()
    for end in range(whole.rindex(b"\n") + 1, len(whole)):
        path.write_bytes(whole[:end])
        assert list(read_rows(path)) == rows[:1]
