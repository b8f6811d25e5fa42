"""Dates from sidecars, Takeout and names reach the filters, and never a proof."""

from datetime import date

import pytest
from outcomes import names, plan, scan
from photos import exif, pattern, photo, save, scaled
from sidecars import sidecar, takeout_record

from simapp import Filter
from simapp.companions.dates import time_in_name


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("IMG-20190801-WA0001", "2019-08-01"),
        ("PXL_20210605_143010123.MP", "2021-06-05T14:30:10"),
        ("IMG20190801123456", "2019-08-01T12:34:56"),
        ("Screenshot_2019-08-01-12-34-56-789_com.app", "2019-08-01T12:34:56"),
        ("WhatsApp Image 2019-08-01 at 12.34.56", "2019-08-01T12:34:56"),
        ("Screenshot 2019-08-01 at 1.34.56 PM", "2019-08-01"),
        ("Screenshot 2019-08-01 at 10.34.56 PM", "2019-08-01"),
        ("photo_12@01-08-2019", None),
        ("1965.07.04 Grandparents", "1965-07-04"),
        ("FB_IMG_1564660800123", "2019-08-01T12:00:00Z"),
        ("IMG_1234", None),
        ("19450508", None),
        ("2019080112_1a2b3c4d5e", None),
        ("3f20190801ab", None),
        ("20191340", None),
        ("20990101", None),
    ],
)
def test_the_date_in_a_name(stem, expected):
    moment = time_in_name(stem)
    assert (moment and str(moment)) == expected


def taken_in(library, year):
    return sorted(names(library.search(only=Filter(since=date(year, 1, 1), until=date(year, 12, 31)))))


def test_the_filters_follow_sidecars_as_they_come_and_go(library, folder):
    save(pattern(1), folder / "IMG-20190801-WA0001.jpg")
    takeout_record(save(pattern(2), folder / "takeout.jpg"))
    camera = save(pattern(3), folder / "20190101.jpg", exif=exif())
    scan(library, folder)
    assert (taken_in(library, 2019), taken_in(library, 2020)) == (
        ["IMG-20190801-WA0001.jpg", "takeout.jpg"],
        [camera.name],
    )

    corrected = sidecar(camera, more="<exif:DateTimeOriginal>1999-12-31T23:00:00</exif:DateTimeOriginal>")
    assert scan(library, folder).indexed == 0
    assert (taken_in(library, 1999), taken_in(library, 2020)) == ([camera.name], [])
    corrected.unlink()
    scan(library, folder)
    assert (taken_in(library, 1999), taken_in(library, 2020)) == ([], [camera.name])


def test_dates_in_names_do_not_keep_copies_apart(library, folder):
    kept = save(photo(), folder / "IMG_20190801_120000.jpg")
    smaller = save(scaled(photo(), 0.6), folder / "IMG_20190801_120002.jpg")
    scan(library, folder)
    assert len(taken_in(library, 2019)) == 1
    assert plan(library) == {smaller: kept}
