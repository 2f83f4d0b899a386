import io
import json
import sqlite3
import time
import zipfile
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

from autograder.datafiles import column_names, rewritten
from autograder.values.vary import variation

TABLE = pd.DataFrame(
    {
        "user_id": [700 + 3 * n for n in range(12)],
        "地区": ["北, 东", "南"] * 6,
        "passed": [0, 1, 1] * 4,
        "hours": [1.5 + n * 7 % 11 + n / 4 for n in range(11)] + [None],
        "score": [40 + n * 17 % 53 for n in range(12)],
    }
)
MOVED = TABLE.assign(hours=TABLE.hours + 1, score=TABLE.score + 1)


def plus_one(_, column):
    return column + 1


def varied(path, keep=()):
    other = path.with_name(f"varied-{path.name}")
    other.write_bytes(rewritten(path, plus_one, keep))
    return other


def in_json(name, **options):
    return name, lambda p: TABLE.to_json(p, **options), lambda p: pd.read_json(p, **options), None


def in_csv(name, **options):
    def write(path):
        TABLE.to_csv(path, index=False, **options)

    return name, write, lambda p: pd.read_csv(p, **options), None


def to_sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        TABLE.to_sql("my table", database, index=False)


def from_sqlite(path, query='SELECT * FROM "my table"'):
    with closing(sqlite3.connect(path)) as database:
        return pd.read_sql(query, database)


def to_xls(path):
    import xlwt

    sheet = (book := xlwt.Workbook()).add_sheet("s")
    for (row, column), value in np.ndenumerate(np.vstack([TABLE.columns, TABLE.to_numpy()])):
        if value == value:
            sheet.write(row, column, value)
    book.save(path)


FORMATS = [
    *(in_json("t.json", orient=way) for way in ("records", "columns", "index", "split", "table")),
    in_json("t.jsonl", orient="records", lines=True),
    in_json("t.json.gz", orient="records", lines=True),
    *(in_csv(f"t.csv.{suffix}") for suffix in ("gz", "bz2", "xz", "zip", "tar")),
    in_csv("T.CSV", encoding="utf-16", sep="\t"),
    in_csv("t.txt", sep="|"),
    ("t.db", to_sqlite, from_sqlite, None),
    ("t.xlsx", lambda p: TABLE.to_excel(p, index=False), pd.read_excel, None),
    ("t.xls", to_xls, pd.read_excel, "xlwt"),
    ("t.parquet", TABLE.to_parquet, pd.read_parquet, "pyarrow"),
    ("t.feather", TABLE.to_feather, pd.read_feather, "pyarrow"),
]


@pytest.mark.filterwarnings("ignore:The xlrd engine")
@pytest.mark.parametrize(("name", "write", "read", "needs"), FORMATS, ids=[f[0] for f in FORMATS])
def test_only_measured_columns_change(tmp_path, monkeypatch, name, write, read, needs):
    if needs:
        pytest.importorskip(needs)
    write(path := tmp_path / name)
    pd.testing.assert_frame_equal(read(varied(path)), MOVED)
    pd.testing.assert_frame_equal(read(varied(path, ["score"])), MOVED.assign(score=TABLE.score))
    assert rewritten(path, plus_one, ["score", "hours"]) is None
    assert set(TABLE) <= set(column_names(path))
    first = rewritten(path, variation(1, 0.2), ())
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert rewritten(path, variation(1, 0.2), ()) == first


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([{"y": 1.5}, {"y": 2.25}], [{"y": 2.5}, {"y": 3.25}]),
        ([85, 90, 85, 60], [86, 91, 86, 61]),
        ({"甲": 85, "乙": 90, "丙": 60}, {"甲": 86, "乙": 91, "丙": 61}),
        ({"x": ["1.50", "2.25"], "id": [4, 90]}, {"x": ["2.50", "3.25"], "id": [4, 90]}),
        ([[0, 1.5], [1, 2.5], [0, 4.5]], [[0, 2.5], [1, 3.5], [0, 5.5]]),
        (
            {"n": 2, "runs": [{"at": {"t": 1.5}, "v": [3.5]}, {"at": {"t": 2.5}, "v": [4.5, 7.5]}]},
            {"n": 2, "runs": [{"at": {"t": 2.5}, "v": [4.5]}, {"at": {"t": 3.5}, "v": [5.5, 8.5]}]},
        ),
        (
            {"ann": {"cm": 150, "ok": True}, "bo": {"cm": 170, "ok": False}},
            {"ann": {"cm": 151, "ok": True}, "bo": {"cm": 171, "ok": False}},
        ),
        ({"rate": 0.01, "epochs": 100, "seed": 42}, None),
        ({"cat": 0, "dog": 1, "owl": 2}, None),
        ([{"at": 1_700_000_000_000 + n * n} for n in range(9)], None),
    ],
)
def test_nested_and_tiny_json(tmp_path, before, after):
    (tmp_path / "t.json").write_text(json.dumps(before, ensure_ascii=False), "gbk")
    content = rewritten(tmp_path / "t.json", plus_one, ())
    assert (content and json.loads(content.decode("gbk"))) == after


def to_hdf5(path, arrays):
    with pytest.importorskip("h5py").File(path, "w") as file:
        file.update(arrays)


def from_hdf5(path):
    with pytest.importorskip("h5py").File(path) as file:
        return {name: file[name][()] for name in file}


def from_npz(path):
    with np.load(path) as file:
        return dict(file)


@pytest.mark.parametrize(
    ("name", "write", "read"),
    [
        ("t.npz", lambda path, arrays: np.savez_compressed(path, **arrays), from_npz),
        ("t.mat", scipy.io.savemat, lambda path: scipy.io.loadmat(path, squeeze_me=True)),
        ("t.h5", to_hdf5, from_hdf5),
    ],
)
def test_files_of_named_arrays(tmp_path, monkeypatch, name, write, read):
    table = TABLE[["passed", "score"]].to_numpy()
    same = {"test_idx": np.array([9, 2, 30]), "cov": np.cov(table.T), "rate": np.array(0.5)}
    arrays = {"X": table, "wide": table.T, "y": TABLE.hours.to_numpy("float32")}
    write(path := tmp_path / name, arrays | same)
    got = read(varied(path))
    moved = np.add(table, [0, 1])
    for key, want in ({"X": moved, "wide": moved.T, "y": arrays["y"] + 1} | same).items():
        np.testing.assert_array_equal(got[key], want, strict=True)
    first = rewritten(path, plus_one, ())
    monkeypatch.setattr(time, "asctime", lambda *_: "later")
    assert rewritten(path, plus_one, ()) == first


def test_a_struct_and_a_sparse_matrix_keep_their_form(tmp_path):
    scipy.io.savemat(tmp_path / "t.mat", {"s": {"v": [1.5, 2.5, 9.0], "unit": "cm"}})
    struct = scipy.io.loadmat(varied(tmp_path / "t.mat"), simplify_cells=True)["s"]
    assert (struct["v"].tolist(), struct["unit"]) == ([2.5, 3.5, 10.0], "cm")
    matrix = scipy.sparse.random(30, 40, 0.1, "coo", random_state=0)
    scipy.sparse.save_npz(tmp_path / "t.npz", matrix)
    got = scipy.sparse.load_npz(varied(tmp_path / "t.npz"))
    assert np.allclose(got.toarray(), matrix.toarray() + (matrix.toarray() != 0))


def test_a_database_keeps_its_keys_constraints_and_triggers(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.sqlite")) as database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE shop (nr INT PRIMARY KEY, area REAL CHECK (area < 10)) WITHOUT ROWID;
            CREATE TABLE sale (shop INT REFERENCES shop, sum REAL);
            CREATE TRIGGER frozen BEFORE UPDATE ON sale BEGIN SELECT RAISE(ABORT, 'no'); END;
            INSERT INTO shop VALUES (11, 1.5), (47, 2.5), (90, 9.5);
            INSERT INTO sale VALUES (11, 3.5), (47, 4.5), (90, 8.5);
        """)
    path = varied(tmp_path / "t.sqlite")
    joined = from_sqlite(path, "SELECT nr, area, sum FROM sale JOIN shop ON shop = nr")
    assert joined.to_numpy().tolist() == [[11, 2.5, 4.5], [47, 3.5, 5.5], [90, 9.5, 9.5]]
    assert "frozen" in set(from_sqlite(path, "SELECT name FROM sqlite_schema").name)


def test_arff_keeps_what_it_declares_as_categories(tmp_path):
    head = "@relation r\n@attribute 'a b' REAL\n@attribute c {10,50,90}\n@DATA\n% Two, rows.\n"
    (tmp_path / "t.arff").write_text(head + "1.5,10\n?,50\n4.5,90\n")
    assert varied(tmp_path / "t.arff").read_text() == head + "2.5,10\n?,50\n5.5,90\n"


def test_an_archive_keeps_its_other_members(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("数据/t.csv", "v\n1.5\n4.5\n")
        archive.writestr("broken.json", "{")
    with zipfile.ZipFile(io.BytesIO(rewritten(tmp_path / "t.zip", plus_one, ()))) as archive:
        assert list(map(archive.read, ["数据/t.csv", "broken.json"])) == [b"v\n2.5\n5.5\n", b"{"]


@pytest.mark.parametrize("suffix", ["json", "db", "mat", "npz", "xlsx", "csv.gz", "parquet", "png"])
def test_a_file_that_cannot_be_read_stays(tmp_path, suffix):
    (path := tmp_path / f"t.{suffix}").write_bytes(b"not what its name says" * 20)
    assert (rewritten(path, plus_one, ()), column_names(path)) == (None, [])


@pytest.mark.parametrize("kind", ["csv", "json", "parquet"])
def test_only_the_strongest_draw_moves_the_shares_of_categories(tmp_path, kind):
    if kind == "parquet":
        pytest.importorskip("pyarrow")
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"city": rng.choice(["甲", "乙", "丙", None], 300)})
    table["coast"] = pd.Categorical(
        table.city.map({"甲": "yes", "乙": "no", "丙": "no"}), ["yes", "no"]
    )
    table["won"], table["kept"] = rng.integers(0, 2, (2, 300))
    table["block"], table["cycle"] = np.repeat(list("abc"), 100), list("abc") * 100
    getattr(table, f"to_{kind}")(path := tmp_path / f"t.{kind}")
    assert rewritten(path, variation(1, 0.6), ()) is None
    read = getattr(pd, f"read_{kind}")
    old, new = read(path), read(io.BytesIO(rewritten(path, variation(1, 1), ["kept"])))
    for name in ("city", "coast", "won"):
        before, after = (side[name].value_counts().to_dict() for side in (old, new))
        assert before != after
        assert before.keys() == after.keys()
    assert new.dtypes.equals(old.dtypes)
    assert new.isna().equals(old.isna())
    assert new[["kept", "block", "cycle"]].equals(old[["kept", "block", "cycle"]])
    assert new.groupby("city").coast.nunique().max() == 1


def test_comments_above_a_table_stay(tmp_path):
    head = "# Scores of 2 classes, as in the book\n" * 5 + "id,score\n"
    (tmp_path / "t.csv").write_text(head + "7,1.5\n30,4.5\n")
    assert varied(tmp_path / "t.csv").read_text() == head + "7,2.5\n30,5.5\n"
