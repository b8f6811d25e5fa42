import csv
import json
import os
from dataclasses import replace

import pytest
from outcomes import scan
from photos import copy, pattern, save, write

from simapp import Library, SimappError
from simapp.labeling.label_files import import_labels
from simapp.labeling.queue import next_questions
from simapp.labeling.team import team_tally
from simapp.models import Level


@pytest.fixture
def paths(library, folder):
    names = ["plain.png", "grün, alt.png", "=1+1.png", os.fsdecode(b"\xfc.png")]
    made = [save(pattern(number), folder / name) for number, name in enumerate(names)]
    scan(library, folder)
    return made


def stored(library):
    def name(content_id):
        return library.services.catalog.files.paths_of(content_id)[0].name

    return [({name(v.a), name(v.b)}, v.level, v.answer, v.labeler) for v in library.services.catalog.verdicts.all()]


@pytest.mark.parametrize("name", ["labels.csv", "labels.jsonl"])
def test_an_export_imports_back_unchanged(library, folder, tmp_path, paths, name):
    twin, outside = copy(paths[0], folder / "twin.png"), save(pattern(9), tmp_path / "outside.png")
    scan(library, folder)
    library.judge(paths[0], paths[1], "instance", "yes", "=cmd|calc")
    library.judge(paths[2], paths[3], "semantic", "unsure", '\'quoted, "twice"')
    library.judge(paths[0], twin, "pixel", "no", "@照片")
    library.judge(outside, paths[1], "pixel", "no")
    exported, again = tmp_path / name, tmp_path / f"again {name}"
    assert library.export_labels(exported) == 4
    if name.endswith("csv"):
        cells = [cell for row in csv.reader(exported.read_text("utf-8-sig").splitlines()) for cell in row]
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)

    assert library.import_labels(exported).unchanged == 4
    with Library(tmp_path / "other") as other:
        scan(other, folder)
        assert other.import_labels(exported).verdicts == 4
        other.export_labels(again)
        ours, theirs = (
            [replace(each, a=0, b=0) for each in side.services.catalog.verdicts.all()] for side in (library, other)
        )
    assert ours == theirs
    assert again.read_bytes().replace(b"/other/", b"/catalog/") == exported.read_bytes()


def test_an_answer_edited_in_an_export_is_taken_over(library, tmp_path, paths):
    library.judge(paths[0], paths[1], "instance", "yes")
    library.export_labels(tmp_path / "labels.csv")
    import_labels(library.services, (tmp_path / "labels.csv").read_bytes().replace(b",yes,", b",no,"))
    assert team_tally(library.services, Level.INSTANCE).no == 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('a,b,level,verdict,labeler\n{0},"{1}",instance,yes,Zoë\n', "utf-8"),
        ("a;b;level;verdict;labeler\r\n{0};{1};instance;yes;Zoë\r\n;;;;\r\n", "cp1252"),
        ("sep=;\nA;B;Level;Verdict;Labeler\n{0};{1};Same object;TRUE;Zoë", "utf-8-sig"),
        ("My labels\t\t\n\nverdict\ta\tb\tnote\tlevel\tlabeler\n Y \t{0}\t{1}\tok\tINSTANCE\tZoë\n", "utf-16"),
        ('a, b, level, verdict, labeler\rplain.png, "grün, alt.png", instance, 1, Zoë\r', "utf-8"),
        ("a;b;level;verdict;labeler;time\n{0};gru\u0308n, alt.png;instance;yes;Zoë;14.03.2025 10:00", "utf-8"),
        ('\n{{"a": "{0}", "b": "{1}", "level": "instance", "verdict": true, "labeler": "Zoë"}}\r\n', "utf-8-sig"),
    ],
)
def test_files_import_as_spreadsheets_save_them(library, paths, text, encoding):
    import_labels(library.services, text.format(*paths).encode(encoding))
    assert stored(library) == [({"plain.png", "grün, alt.png"}, "instance", "yes", "Zoë")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("plain.png,gone.png,instance,yes", "there is no file gone.png"),
        ("plain.png,=1+1.png,deep,yes", "the level is 'deep'"),
        ("plain.png,=1+1.png,pixel,maybe", "the verdict is 'maybe'"),
        ("plain.png,plain.png,pixel,yes", "the very same content"),
        ("plain.png,grün, alt.png,pixel,yes,me", "more cells than the header"),
        ("=1+1.png,plain.png,instance,no", "it says no where row 2 says yes"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(library, paths, row, cause):
    with pytest.raises(SimappError, match=f"^Row 4: .*{cause}"):
        import_labels(library.services, f"a,b,level,verdict\nplain.png,=1+1.png,instance,yes\n\n{row}\n".encode())
    assert stored(library) == []


@pytest.mark.parametrize(("data", "cause"), [(b"x,y\n1,2\n", "No header"), (b"PK\3\4\0\0\xff\x81", "not a text file")])
def test_a_file_of_another_kind_is_refused(library, data, cause):
    with pytest.raises(SimappError, match=cause):
        import_labels(library.services, data)


def test_a_date_with_two_readings_is_not_guessed(library, paths):
    with pytest.raises(SimappError, match=r"Row 2: .* can be read in two ways"):
        import_labels(library.services, b"a,b,level,verdict,time\nplain.png,=1+1.png,pixel,no,01/02/2025")


def test_pairs_without_a_verdict_lead_the_queue(library, tmp_path, paths):
    line = json.dumps({"a": str(paths[0]), "b": str(paths[2])})
    assert library.import_labels(write(tmp_path / "pairs.jsonl", line.encode()), level="pixel").queued == 1
    (question,) = next_questions(library.services, Level.PIXEL, 5, "me")
    assert {question.a.path, question.b.path} == {paths[0], paths[2]}
    library.judge(paths[0], paths[2], "pixel", "no")
    assert team_tally(library.services, Level.PIXEL).imported_waiting == 0
