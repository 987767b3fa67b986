"""Tables as spreadsheets and programs save them."""

import csv
import gzip
import io
import random
from datetime import datetime
from decimal import Decimal

import pytest
from loading import COMPRESSORS, rejections

CLEAN = (
    "time,city,zip,amount,paid\n"
    "2026-01-01 10:00:00,Köln,01234,1234.50,true\n"
    '2026-01-02 11:00:00,"a, ""b""; c",98765,-0.25,false\n'
)
EVENTS = [
    {"time": "2026-01-01 10:00:00", "city": "Köln", "zip": "01234"}
    | {"amount": Decimal("1234.50"), "paid": True},
    {"time": "2026-01-02 11:00:00", "city": 'a, "b"; c', "zip": "98765"}
    | {"amount": Decimal("-0.25"), "paid": False},
]


def resaved(text=CLEAN, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


GERMAN = resaved(delimiter=";").replace("1234.50", "1.234,50").replace("0.25", "0,25")
SAVINGS = {
    "clean": CLEAN,
    "tabs": resaved(delimiter="\t"),
    "bars": resaved(delimiter="|"),
    "all quoted": resaved(quoting=csv.QUOTE_ALL),
    "decimal commas": GERMAN,
    "grouped by spaces": GERMAN.replace("1.234", "1\u00a0234").replace(";-0", ";\u22120"),
    "thousands": CLEAN.replace("1234.50", '"1,234.50"').replace("true", "TRUE"),
    "title": "Sales, by city\n\n" + CLEAN,
    "padded title": "Sales;;;;\nExported;2026-01-03;;;\n;;;;\n" + GERMAN + ";;;;\n",
    "group names": "Where,,,What,\n" + CLEAN,
    "remarks": "# from a, b, c, d, e\n" + CLEAN,
    "separator hint": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",K", ", K").replace(',"a', ', "a').replace("zip", " zip "),
    "old Mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1).rstrip(),
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": resaved(delimiter="\t").encode("utf-16"),
    "joined files": CLEAN.replace("true\n", "true\n\ufefftime,city,zip,amount,paid\n"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_however_it_is_saved_a_table_gives_the_same_events(loader, saving):
    loader.load("sales.csv", SAVINGS[saving])
    assert loader.events() == EVENTS
    assert loader.times() == ["2026-01-01 10:00:00", "2026-01-02 11:00:00"]


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_a_table_is_known_by_its_name_or_its_look(loader, ending):
    loader.load(f"sales.CSV{ending}", COMPRESSORS[ending](SAVINGS["title"].encode()))
    loader.run(stdin=COMPRESSORS[ending](GERMAN.encode()))
    loader.run("--input-format=csv", stdin=COMPRESSORS[ending](SAVINGS["title"].encode()))
    assert loader.events() == EVENTS * 3


def test_a_log_with_commas_is_no_table(loader):
    loader.load("app.log", "2026-01-01 10:00:00,123 INFO up\n2026-01-01 10:00:01,456 INFO down\n")
    assert loader.select("message") == ["INFO up", "INFO down"]


def test_what_is_left_out_is_said(loader):
    assert "the table starts at line 3" in loader.load("t.csv", SAVINGS["title"]).stderr


def test_digits_are_exact_and_codes_stay_text(loader):
    loader.load(
        "t.csv",
        "id,price,zip,hex,address,phone\n"
        "18446744073709551615,1.50,12345,12e45,10.100.100.100,+4930123\n"
        "9007199254740995,0.1234567890123456789012345,01234,abc,10.200.200.200,+4930124\n",
    )
    assert loader.select("raw->>'id'") == ["18446744073709551615", "9007199254740995"]
    assert loader.select("raw->>'price'") == ["1.50", "0.1234567890123456789012345"]
    assert loader.select("zip") == ["12345", "01234"]
    assert loader.select("hex") == ["12e45", "abc"]
    assert loader.select("address") == ["10.100.100.100", "10.200.200.200"]
    assert loader.select("phone") == ["+4930123", "+4930124"]


def test_a_word_among_numbers_is_kept_and_warned_of(loader):
    done = loader.load("t.csv", "n,v\nn/a,slow\n1,1\n2,1.5\n3,NaN\n4,\n5,2\n")
    assert [event["v"] for event in loader.events()] == ["slow", 1, Decimal("1.5"), "NaN", None, 2]
    assert loader.select("v") == [None, 1, 1.5, None, None, 2]
    assert loader.select("n") == [None, 1, 2, 3, 4, 5]
    assert 'column "v"' in done.stderr


@pytest.mark.parametrize(
    "dates",
    ["02/01/2026\n31/01/2026", "1/2/2026\n1/31/2026", "1/2/26\n1/31/26", "2.1.2026\n31.1.2026"],
)
def test_one_date_settles_the_order_of_the_others(loader, dates):
    loader.load("t.csv", f"Date\n{dates}\n")
    assert loader.times() == ["2026-01-02 00:00:00", "2026-01-31 00:00:00"]


@pytest.mark.parametrize(
    ("cell", "doubt", "spelling", "time"),
    [
        ("02/01/2026", "is ambiguous", "%d/%m/%Y", "2026-01-02 00:00:00"),
        ("46023.5", "looks like a spreadsheet's", "%s", "1970-01-01 12:47:03.5"),
    ],
)
def test_a_doubtful_time_stops_the_load_until_it_is_settled(loader, cell, doubt, spelling, time):
    done = loader.load("t.csv", f"k,Date\na,{cell}\n", check=False)
    assert f"line 2: the time {cell} {doubt}" in done.stderr and "--time-format" in done.stderr

    loader.run(loader.folder / "t.csv", "--time-format", spelling)
    assert loader.times() == [time]


def test_an_ambiguous_number_stops_the_load_until_it_is_settled(loader):
    done = loader.load("t.csv", "k;v\na;7\nb;1.234\n", check=False)
    assert done.returncode != 0 and loader.events() == []
    assert 'line 3: 1.234 in the column "v"' in done.stderr and "--decimal-mark" in done.stderr

    loader.run(loader.folder / "t.csv", "--decimal-mark=comma")
    loader.run(loader.folder / "t.csv", "--decimal-mark=point", "--again")
    loader.load("shown.csv", "k;v;w\na;1.234;0,5\n")
    assert loader.select("raw->>'v'") == ["7", "1234", "7", "1.234", "1234"]


@pytest.mark.parametrize(("separator", "wanted"), [("\t", []), (";", ["1.234"]), (",", ["1234"])])
def test_a_doubtful_number_past_the_sample_follows_the_same_rule(loader, separator, wanted):
    rows = ["k v", *["a 7"] * 10_001, 'b "1,234"']
    done = loader.load("t.csv", "\n".join(rows).replace(" ", separator), check=False)
    assert [value for value in loader.select("raw->>'v'") if value != "7"] == wanted
    assert ("--decimal-mark" in done.stderr) == (not wanted)


def test_no_header_name_hides_another(loader):
    long = "k" * 70
    header = f'a,a,,a_2,A,raw,block,n.p,{long}1,{long}2,"it\'s ""x"""'
    loader.load("t.csv", f"{header},\n1,2,3,4,5,6,7,8,9,10,11,12\n")

    names = ["a", "a_2_2", "column_3", "a_2", "A", "raw", "block", "n.p", f"{long}1", f"{long}2"]
    assert loader.events() == [
        dict(zip([*names, 'it\'s "x"', "column_12"], range(1, 13), strict=True))
    ]
    assert set(range(1, 13)) <= set(loader.instance.query(f"SELECT * FROM {loader.dataset}")[0][4:])


def test_a_table_without_a_header_loses_no_row(loader):
    done = loader.load("t.csv", "2026-01-01,a,1\n2026-01-02,b,2\n", "--time-field=column_1")
    assert loader.select("column_3") == [1, 2]
    assert loader.times() == ["2026-01-01 00:00:00", "2026-01-02 00:00:00"]
    assert "no header" in done.stderr


@pytest.mark.parametrize("content", ["", "\n\n", "a,b\n", "a,b"])
def test_a_table_without_rows_stores_nothing(loader, content):
    assert "Stored 0 events" in loader.load("t.csv", content).stdout


def test_broken_rows_are_rejected_by_line_and_the_rest_are_stored(loader):
    lines = ["n,note", '1,"two\r\nlines"', "2", "", "3,a,b", '4,"open', "5,fine", '6,"a"b', '7,"q"']
    done = loader.load("t.csv", "\r\n".join([*lines, '8,"open', "9,5 inch"]), check=False)

    assert done.returncode != 0
    assert loader.select("n") == [1, 5, 7, 9]
    assert loader.select("note")[0] == "two\r\nlines"
    reasons = rejections(done)
    assert list(reasons) == [4, 6, 7, 9, 11]
    assert "fewer cells" in reasons[4] and "more cells" in reasons[6]
    assert all("quoted cell" in reasons[line] for line in (7, 9, 11))


@pytest.mark.parametrize("size", [2000, 9_000_000])
def test_a_row_past_the_limit_is_rejected_alone(loader, size):
    content = f"n,note\n1,a\n2,{'x' * size}\n3,b\n4\n"
    done = loader.load("t.csv", content, "--max-event-size=1000", check=False)
    assert loader.select("n") == [1, 3]
    assert list(rejections(done)) == [3, 5] and "limit of 1000 bytes" in rejections(done)[3]


def test_the_limit_on_columns(loader):
    def table(width):
        return ",".join(f"c{i}" for i in range(width)) + "\n" + ",".join("1" * width) + "\n"

    assert "limit of 4096 columns" in loader.load("t.csv", table(4097), check=False).stderr
    loader.load("t.csv", table(4096))
    assert [len(event) for event in loader.events()] == [4096]


def test_other_encodings_are_named_or_warned_of(loader):
    loader.load("named.csv", CLEAN.encode("cp1252"), "--encoding=windows-1252")
    assert loader.events() == EVENTS

    done = loader.load("unnamed.csv", b"n,city\n1,K\xf6ln\n2,a\0b\n")
    assert loader.select("city")[2:] == ["K\ufffdln", "a\ufffdb"]
    assert "2 events, from line 2" in done.stderr and "--encoding" in done.stderr


def test_a_gzip_that_was_cut_off_is_finished_once_it_is_whole(loader):
    data = gzip.compress(b"n,m\n1,a\n2,b\n3,cut")
    assert "truncated" in loader.load("t.csv.gz", data[:-4], check=False).stderr
    assert loader.select("n") == [1, 2]

    loader.load("t.csv.gz", data)
    assert loader.select("n") == [1, 2, 3]


@pytest.mark.parametrize("separator", ",;\t")
def test_any_text_comes_back_as_python_wrote_it(loader, separator):
    """Enough rows for several chunks, so that some start within quoted line breaks."""
    chance = random.Random(separator)
    pieces = ['"', '""', ",", ";", "\t", "\n", "\r\n", "\r", " ", "\\", "é", "'", "#", "x" * 400]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(8))) + "." for _ in range(40_000)]

    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("n", "text"), *enumerate(texts)])
    loader.load("t.csv", out.getvalue())
    assert loader.select("text") == [text.strip(" ") for text in texts]


@pytest.mark.parametrize(
    ("name", "field", "spelling", "count"),
    [
        ("faa-birdstrikes.csv", "Flight Date", "%Y-%m-%d", 10_000),
        ("Apache_2k.csv", "Time", "%a %b %d %H:%M:%S %Y", 2000),
    ],
)
def test_public_tables(loader, shared, name, field, spelling, count):
    path = shared / "data" / name
    assert loader.run(path, "--time-field", field).stderr == ""

    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == count
    assert loader.times() == [str(datetime.strptime(row[field], spelling)) for row in rows]
    assert [
        {key: "" if value is None else str(value) for key, value in event.items()}
        for event in loader.events()
    ] == [{key: value.strip(" ") for key, value in row.items()} for row in rows]
