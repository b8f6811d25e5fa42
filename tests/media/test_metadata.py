"""`ImageInfo.extras`: everything but the routine is named, and the same fact has the same digest in any file."""

import io
import json
import struct
import zlib

import pytest
from photos import KEYWORD, exif, xmp
from PIL import ExifTags, Image, ImageCms, ImageOps
from PIL.ExifTags import Base
from PIL.TiffImagePlugin import IFDRational
from rich_files import SRGB_CURVE, display_p3, dng, encoded, in_space, light_of, psd, with_further_picture
from spliced_files import (
    CLIP,
    SMALL,
    bag,
    iptc,
    jpeg_with,
    jpeg_with_iptc,
    packet,
    photoshop_segment,
    png_with,
    resource,
    segment,
)

from simapp.media.decode import decode, decode_pixels

pytestmark = pytest.mark.filterwarnings(r"ignore:::PIL\..*")  # as the decoder does outside pytest

FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "PPM", "HEIF", "AVIF"]
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def extras(data):
    return decode(data, 48).details.extras


def lacking(data, kept):
    """The names under which `data` has a fact that `kept` lacks."""
    theirs = extras(kept)
    return {name for name, own in extras(data).items() if not set(own.split()) <= set(theirs.get(name, "").split())}


def with_xmp(elements="", attributes=""):
    return jpeg_with(xmp=packet(elements, attributes))


def tags(shot=None, **main):
    block = Image.Exif()
    block.update({Base[name]: value for name, value in main.items()})
    if shot:
        block.get_ifd(ExifTags.IFD.Exif).update({Base[name]: value for name, value in shot.items()})
    return block


def camera_exif(byte_order=">", **more):
    block = exif(gps=True, **more)
    block.endian = byte_order
    shot = {Base.FNumber: IFDRational(17, 10), Base.ISOSpeedRatings: 200, Base.Flash: 25, Base.MakerNote: b"Acme\1\2"}
    block.get_ifd(ExifTags.IFD.Exif).update(shot)
    return block.tobytes()


def at_altitude(reference):
    block = Image.Exif()
    block.get_ifd(ExifTags.IFD.GPSInfo).update({5: reference, 6: IFDRational(400)})
    return jpeg_with(exif=block)


def with_extended_xmp(whole):
    header = b"http://ns.adobe.com/xmp/extension/\0" + b"A" * 32 + len(whole).to_bytes(4)
    return jpeg_with(*(segment(0xE1, header + at.to_bytes(4) + whole[at : at + 500]) for at in (1000, 0, 500)))


def raw_profile(kind, block):
    text = f"\n{kind}\n{len(block):8}\n{block.hex()}\n".encode()
    return b"zTXt", f"Raw profile type {kind}".encode() + b"\0\0" + zlib.compress(text)


def gif_with_xmp(whole):
    plain = encoded(SMALL, "GIF")
    return plain[:-1] + b"\x21\xff\x0bXMP DataXMP" + whole + b"\1" + bytes(range(255, -1, -1)) + b"\0;"


def webp_with(kind, body):
    data = encoded(SMALL, "WEBP", icc_profile=SRGB) + kind + len(body).to_bytes(4, "little") + body
    return data[:4] + (len(data) - 8).to_bytes(4, "little") + data[8:]


def heic_with_depth(depth):
    """libheif writes the transparency as an auxiliary picture, which another type makes a depth map."""
    data = encoded(Image.merge("RGBA", (*SMALL.split(), depth.convert("L"))), "HEIF")
    assert b"auxid:1" in data
    return data.replace(b"auxid:1", b"auxid:2")


FACE = '<mwg-rs:Regions rdf:parseType="Resource">{}</mwg-rs:Regions>'.format(
    bag("mwg-rs:RegionList", '<rdf:Description mwg-rs:Name="Ada" mwg-rs:Type="Face"/>')
)
WORTH_KEEPING = [
    ("keywords", lambda: jpeg_with(xmp=KEYWORD)),
    ("keywords", lambda: jpeg_with_iptc((25, b"0"))),
    ("keywords", lambda: gif_with_xmp(KEYWORD)),
    ("keywords", lambda: with_extended_xmp(packet(bag("dc:subject", "a")))),
    ("a rating", lambda: jpeg_with(xmp=xmp("<xmp:Rating>4</xmp:Rating>"))),
    ("a rating", lambda: with_xmp(attributes='xmp:Label="Red"')),
    ("a caption", lambda: jpeg_with(comment="Created with GIMP from Ada's negative")),
    ("a caption", lambda: encoded(SMALL, "GIF", comment="Ada")),
    ("a caption", lambda: encoded(SMALL, "PPM").replace(b"P6\n", b"P6\n# Ada\n")),
    ("a credit", lambda: jpeg_with_iptc((110, b"Agency"))),
    ("a credit", lambda: png_with((b"tEXt", b"Author\0Ada"))),
    ("a location", lambda: jpeg_with_iptc((90, b"Rome"))),
    ("a location", lambda: with_xmp(attributes='photoshop:City="Rome"')),
    ("face tags", lambda: with_xmp(bag("Iptc4xmpExt:PersonInImage", "Ada"))),
    ("face tags", lambda: with_xmp(FACE)),
    ("a capture time", lambda: with_xmp(attributes='photoshop:DateCreated="1965"')),
    ("a capture time", lambda: with_xmp(attributes='xmp:CreateDate="1965-04-01"')),
    ("a capture time", lambda: jpeg_with_iptc((55, b"19650401"))),
    ("a capture time", lambda: jpeg_with(exif=tags(DateTime="1999:04:01 10:00:00"))),
    ("a capture time", lambda: with_xmp(attributes='xmp:CreateDate="1965-04-01" xmpMM:InstanceID="xmp.iid:1"')),
    *[("a caption", lambda word=word: with_xmp(bag("dc:title", word))) for word in ("Camera", "Screenshot")],
    ("other metadata", lambda: with_xmp(attributes='xmpMM:PreservedFileName="Grandma.tif"')),
    ("other metadata", lambda: with_xmp(bag("xmpMM:Versions", '<rdf:Description lab:comments="For print"/>'))),
    ("other metadata", lambda: jpeg_with_iptc((103, b"Smith-Wedding-2020-A"))),
    ("other metadata", lambda: jpeg_with_iptc((103, b"SmithWeddingDay2020A"))),
    ("other metadata", lambda: jpeg_with(exif=tags({"ImageUniqueID": "archive-box-12"}))),
    ("a scan or print resolution", lambda: encoded(SMALL, "TIFF", dpi=(200, 200))),
    ("camera data", lambda: jpeg_with(exif=tags({"ExposureTime": IFDRational(1, 60)}))),
    ("camera data", lambda: jpeg_with(exif=tags({"MakerNote": b"Acme\1\2"}))),
    ("develop settings", lambda: with_xmp(attributes='crs:Exposure2012="+0.50"')),
    ("panorama data", lambda: with_xmp(attributes='GPano:ProjectionType="equirectangular"')),
    ("map coordinates", lambda: encoded(SMALL, "TIFF", tiffinfo={33550: (30.0, 30.0, 0.0)})),
    ("a clipping path", lambda: jpeg_with(photoshop_segment(resource(2000, b"\0\6knots")))),
    ("a clipping path", lambda: psd(SMALL, resources={2000: b"\0\6knots"})),
    ("content credentials", lambda: jpeg_with(segment(0xEB, b"JP\0\1jumbc2pa"))),
    ("content credentials", lambda: png_with((b"caBX", b"jumbc2pa"))),
    ("text notes", lambda: png_with((b"iTXt", b"parameters\0\1\0\0\0" + zlib.compress(b"a cup")))),
    ("depth or HDR data", lambda: heic_with_depth(SMALL)),
    ("depth or HDR data", lambda: with_further_picture(SMALL, SMALL, gain_map=True)),
    ("a motion clip", lambda: encoded(SMALL, "HEIF") + (len(CLIP) + 8).to_bytes(4) + b"mpvd" + CLIP),
    ("other metadata", lambda: with_xmp(attributes='lab:Sample="0"')),
    ("other metadata", lambda: with_xmp(attributes='lab:Stain="default"')),
    ("other metadata", lambda: encoded(SMALL, "TIFF", tiffinfo={65000: "stage 4"})),
    ("other metadata", lambda: jpeg_with(segment(0xE4, b"thermal\1\2"))),
    ("other metadata", lambda: png_with((b"mkTS", b"\1\2"))),
    ("other metadata", lambda: webp_with(b"NOTE", b"mine")),
    ("other metadata", lambda: encoded(SMALL, "JXL", use_container=True) + b"\0\0\0\x0cnotemine"),
    ("unreadable metadata", lambda: jpeg_with(xmp=KEYWORD[:-30])),
    ("unreadable metadata", lambda: jpeg_with(xmp=b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')),
    ("unreadable metadata", lambda: jpeg_with(segment(0xE1, b"Exif\0\0nonsense"))),
    ("unreadable metadata", lambda: jpeg_with(segment(0xE1, tags(Software="a long name").tobytes()[:-6]))),
    ("unreadable metadata", lambda: jpeg_with(photoshop_segment(resource(1028, b"nonsense")))),
]


@pytest.mark.parametrize(("name", "make"), WORTH_KEEPING)
def test_what_is_not_routine_is_named(name, make):
    assert list(extras(make())) == [name]


PHOTOSHOP_STAMPS = (
    'xmp:CreatorTool="Adobe Photoshop 25.0" xmp:CreateDate="2024-01-02T10:00:00+01:00" dc:format="image/jpeg" '
    'xmp:ModifyDate="2024-01-03T11:00:00+01:00" photoshop:ColorMode="3" xmpMM:InstanceID="xmp.iid:1" '
    'tiff:Orientation="1" exif:PixelXDimension="96" xmp:Rating="0" crs:AlreadyApplied="True"'
)
HISTORY = bag("xmpMM:History", '<rdf:Description xmlns:e="urn:event" e:action="saved"/>')
ROUTINE = {
    "empty comment": lambda: jpeg_with(segment(0xFE, b"")),
    "gd": lambda: jpeg_with(comment="CREATOR: gd-jpeg v1.0 (using IJG JPEG v80), quality = 90\n"),
    "ffmpeg": lambda: jpeg_with(comment="Lavc61.3.100\0"),
    "gimp": lambda: jpeg_with(comment="Created with GIMP", xmp=packet(HISTORY, 'GIMP:Version="2.10.36"')),
    "photoshop": lambda: jpeg_with(
        photoshop_segment(resource(1005, b"\0H"), resource(1034, b"\0"), resource(1028, iptc((0, b"\0\2")))),
        segment(0xEC, b"Ducky\0\1\0\4\0\0\0\x3c\0\0"),
        xmp=packet(HISTORY + bag("dc:subject"), PHOTOSHOP_STAMPS),
        exif=tags(Software="Adobe Photoshop 25.0", DateTime="2024:01:03 11:00:00", XResolution=72),
    ),
    "gimp tiff": lambda: encoded(SMALL, "TIFF", tiffinfo={269: "/home/ada/cup.tif", 285: "Background"}),
    "sips": lambda: jpeg_with(exif=tags({"ColorSpace": 1, "ExifImageWidth": 96, "SceneCaptureType": 0})),
    "facebook": lambda: jpeg_with_iptc((40, b"FBMD01000a9c0d0000"), (103, b"x3JqP0aB_cD9eF-gH2iK")),
    "old facebook": lambda: jpeg_with_iptc((103, b"x3JqP0aB_cD9eF-gH2iK")),
    "picasa": lambda: jpeg_with(
        exif=tags({"ImageUniqueID": "64da4ad6" * 4}, Software="Picasa", DateTime="2012:01:03 11:00:00")
    ),
    "screenshot": lambda: with_xmp(attributes='exif:UserComment="Screenshot"'),
    **{f"{dpi} dpi": lambda dpi=dpi: encoded(SMALL, "TIFF", dpi=(dpi, dpi)) for dpi in (1, 72, 95.99, 144, 300)},
    "srgb by another name": lambda: jpeg_with(icc_profile=SRGB.replace(b"\0s\0R\0G\0B", b"\0c\0002\0c\0i")),
    "camera defaults": lambda: jpeg_with(
        exif=tags(
            {"UserComment": b"ASCII\0\0\0   ", "DateTimeOriginal": "0000:00:00 00:00:00"},
            ImageDescription="OLYMPUS DIGITAL CAMERA   ",
            Artist="",
        )
    ),
    "imagemagick": lambda: png_with(
        (b"tEXt", b"date:create\x002024-01-02"), (b"tIME", b"\7\xe8\1\2\3\4\5"), (b"bKGD", b"\0\xff" * 3)
    ),
    "motion flag without a clip": lambda: with_xmp(attributes='GCamera:MotionPhoto="1" GCamera:MicroVideoOffset="9"'),
    "index without its pictures": lambda: with_further_picture(SMALL, SMALL).partition(b"\xff\xd9")[0] + b"\xff\xd9",
    "second end marker": lambda: jpeg_with() + b"\xff\xd9",
    "transparent heic": lambda: encoded(Image.merge("RGBA", (*SMALL.split(), SMALL.convert("L"))), "HEIF"),
    "heic with a thumbnail": lambda: encoded(SMALL, "HEIF", thumbnails=[64]),
    "animated gif": lambda: encoded(SMALL, "GIF", save_all=True, append_images=[ImageOps.flip(SMALL)], loop=0),
}


@pytest.mark.parametrize("kind", ROUTINE)
def test_what_a_save_writes_by_itself_is_routine(kind):
    assert extras(ROUTINE[kind]()) == {}


@pytest.mark.parametrize("format_name", [*FORMATS, "JXL", "PSD"])
@pytest.mark.parametrize(
    ("trailer", "named"),
    [(b"", []), (bytes(700), []), (b"\xff" * 9, []), (CLIP, ["a motion clip"]), (b"PK\3\4 a diary", ["appended data"])],
    ids=["nothing", "zeros", "ones", "clip", "archive"],
)
def test_anything_but_padding_after_the_picture_is_named(format_name, trailer, named):
    options = {"use_container": True} if format_name == "JXL" else {}
    plain = psd(SMALL) if format_name == "PSD" else encoded(SMALL, format_name, **options)
    assert list(extras(plain + trailer)) == named


def test_a_clip_after_a_gain_map_is_named_with_it():
    assert set(extras(with_further_picture(SMALL, SMALL, True) + CLIP)) == {"depth or HDR data", "a motion clip"}


def test_a_preview_that_a_camera_appends_is_routine():
    data = bytearray(with_further_picture(SMALL, SMALL))
    index = data.index(b"MPF\0") + 4
    (entries,) = struct.unpack_from("<I", data, data.index(struct.pack("<HHI", 0xB002, 7, 32)) + 8)
    second_entry = index + entries + 16
    struct.pack_into("<I", data, second_entry, 0x010002)
    assert extras(bytes(data)) == {}


def test_another_depth_map_is_another_fact():
    assert lacking(heic_with_depth(SMALL), heic_with_depth(ImageOps.flip(SMALL))) == {"depth or HDR data"}


@pytest.mark.parametrize("format_name", ["PNG", "WEBP", "TIFF", "HEIF", "AVIF", "JXL"])
def test_every_container_gives_the_same_digests(format_name):
    keywords = packet(bag("dc:subject", "Zoë", "Rome"))
    original = jpeg_with(exif=camera_exif(), xmp=keywords)
    if format_name == "PNG":
        other = png_with((b"eXIf", camera_exif("<")[6:]), (b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + keywords))
    elif format_name == "TIFF":
        other = encoded(SMALL, "TIFF", exif=camera_exif("<", XMLPacket=keywords))
    else:
        other = encoded(SMALL, format_name, exif=camera_exif("<"), xmp=keywords)
    assert extras(other) == extras(original)
    assert set(extras(original)) == {"camera data", "a capture time", "a location", "keywords"}


TWINS = {
    "keywords": lambda: [
        with_xmp(bag("dc:subject", "Zoe\u0308", "Rome")),
        jpeg_with(xmp=packet(bag("dc:subject", "Rome", "Zoë")).replace(b"dc:", b"n1:").replace(b":dc=", b":n1=")),
        jpeg_with_iptc((25, b"Rome"), (25, "Zoë".encode("latin-1"))),
        jpeg_with(exif=tags(XPKeywords="Zoë;Rome\0".encode("utf-16-le"))),
        png_with(raw_profile("iptc", iptc((25, b"Rome"), (25, "Zoë".encode())))),
    ],
    "rating": lambda: [with_xmp(attributes='xmp:Rating="4"'), jpeg_with(exif=tags(Rating=4, RatingPercent=75))],
    "caption": lambda: [
        jpeg_with(comment="At sea"),
        jpeg_with(exif=tags({"UserComment": b"UNICODE\0" + "At sea".encode("utf-16-be")})),
        jpeg_with_iptc((120, b"At sea")),
        png_with((b"tEXt", b"Comment\0At sea")),
        encoded(SMALL, "TIFF", description="At sea"),
    ],
    "time": lambda: [
        jpeg_with(exif=tags({"DateTimeOriginal": "2020:05:17 10:30:00"})),
        with_xmp(attributes='photoshop:DateCreated="2020-05-17T10:30:00"'),
        jpeg_with_iptc((55, b"20200517"), (60, b"103000+0000")),
        jpeg_with(exif=tags(DateTime="2020:05:17 10:30:00", Software="EPSON Scan")),
        jpeg_with(exif=tags({"DateTimeDigitized": "2020:05:17 10:30:00"}, DateTime="2024:01:01 08:00:00")),
        with_xmp(attributes='photoshop:DateCreated="2020-05-17T10:30:00" xmp:CreateDate="2020-05-17T10:30:00"'),
    ],
    "zone": lambda: [
        jpeg_with(exif=tags({"DateTimeOriginal": "2020:05:17 10:30:00", "OffsetTimeOriginal": "+02:00"})),
        with_xmp(attributes='photoshop:DateCreated="2020-05-17T10:30:00.00+02:00"'),
        jpeg_with_iptc((55, b"20200517"), (60, b"103000+0200")),
    ],
    "credits": lambda: [
        jpeg_with(exif=tags(Artist="Ann", Copyright="Bob")),
        with_xmp(bag("dc:creator", "Ann") + bag("dc:rights", "Bob")),
        jpeg_with_iptc((80, b"Ann"), (116, b"Bob")),
        png_with((b"tEXt", b"Author\0Ann"), (b"tEXt", b"Copyright\0Bob")),
    ],
    "depth": lambda: [at_altitude(b"\1"), with_xmp(attributes='exif:GPSAltitude="400/1" exif:GPSAltitudeRef="1"')],
    "resolution": lambda: [
        *(encoded(SMALL, name, dpi=(1200, 1200)) for name in ("TIFF", "JPEG", "PNG", "BMP")),
        jpeg_with(exif=tags(XResolution=472, ResolutionUnit=3)),
        jpeg_with(exif=tags(XResolution=1200, ResolutionUnit=1)),
        with_xmp(attributes='tiff:XResolution="1200/1"'),
        jpeg_with(photoshop_segment(resource(1005, struct.pack(">IHH", 1200 << 16, 1, 1) * 2))),
    ],
    "colours": lambda: [jpeg_with(icc_profile=display_p3()), in_space(light_of(SMALL), "PNG", 12, SRGB_CURVE)],
    "exif": lambda: [jpeg_with(exif=camera_exif()), png_with(raw_profile("exif", camera_exif()))],
}


@pytest.mark.parametrize("kind", TWINS)
def test_a_fact_is_the_same_in_every_block(kind):
    first, *others = map(extras, TWINS[kind]())
    assert first
    assert others == [first] * len(others)


def test_fields_of_different_meaning_do_not_stand_in_for_each_other():
    dates = tags({"DateTimeOriginal": "2020:05:17 10:30:00", "DateTimeDigitized": "1999:04:01 10:00:00"})
    corrected = jpeg_with(exif=dates, xmp=packet(attributes='photoshop:DateCreated="1999-04-01T10:00:00"'))
    assert lacking(corrected, jpeg_with(exif=dates)) == {"a capture time"}
    for first, second, name in [(80, 116, "a credit"), (110, 115, "a credit"), (90, 95, "a location")]:
        swapped = jpeg_with_iptc((first, b"B"), (second, b"A"))
        assert lacking(jpeg_with_iptc((first, b"A"), (second, b"B")), swapped) == {name}


def test_a_time_zone_and_the_sign_of_an_altitude_count():
    zoned = with_xmp(attributes='photoshop:DateCreated="2020-05-17T10:30:00-05:00"')
    plain = jpeg_with(exif=tags({"DateTimeOriginal": "2020:05:17 10:30:00"}))
    assert lacking(zoned, plain) == {"a capture time"}
    assert lacking(plain, zoned) == set()
    assert lacking(at_altitude(b"\1"), at_altitude(b"\0")) == {"a location"}


def test_the_date_of_a_change_adds_nothing_to_a_date_of_capture():
    assert extras(jpeg_with(exif=exif(DateTime="2024:01:01 08:00:00"))) == extras(jpeg_with(exif=exif()))


def test_xmp_that_repeats_the_exif_adds_nothing():
    flash = '<exif:Flash exif:Fired="True" exif:Mode="3" exif:Return="0"/>'
    repeated = 'tiff:Model="Acme One" exif:FNumber="170/100" exif:GPSLatitude="48,8.0N" exif:GPSLongitude="11,34,0E"'
    copy = with_xmp(flash + bag("exif:ISOSpeedRatings", 200), repeated)
    assert set(extras(copy)) == {"camera data", "a location"}
    assert lacking(copy, jpeg_with(exif=camera_exif())) == set()
    assert lacking(with_xmp(attributes='exif:GPSLatitude="48,8.0S"'), copy) == {"a location"}


def test_a_file_that_gained_fields_holds_all_of_its_copy():
    copy = jpeg_with(exif=camera_exif(), xmp=packet(bag("dc:subject", "Rome")))
    rewritten = Image.open(io.BytesIO(copy)).getexif()
    rewritten[Base.Artist] = "Ada"
    kept = jpeg_with(exif=rewritten, xmp=packet(bag("dc:subject", "Rome", "sea")))
    assert lacking(copy, kept) == set()
    assert lacking(kept, copy) == {"keywords", "a credit"}


def test_a_maker_note_is_the_same_after_its_offsets_are_corrected():
    def with_note(offset, serial):
        note = struct.pack("<HHHIII", 1, 12, 2, len(serial), offset, 0) + serial
        return jpeg_with(exif=tags({"MakerNote": note}))

    assert extras(with_note(400, b"1234567\0")) == extras(with_note(432, b"1234567\0"))
    assert extras(with_note(400, b"1234567\0")) != extras(with_note(400, b"1234568\0"))


def test_a_raw_file_gives_its_cameras_facts():
    assert lacking(jpeg_with(exif=exif()), dng(SMALL)) == set()


def test_the_summary_is_small_sorted_and_holds_no_text():
    found = extras(jpeg_with(exif=camera_exif(), xmp=packet(bag("dc:subject", "Zanzibar", "sea"))))
    assert all(value.split() == sorted(set(value.split())) for value in found.values())
    assert len(found["keywords"].split()) == 2
    assert "Zanzibar" not in json.dumps(found)
    assert len(json.dumps(found)) < 200
    many, others = (with_xmp(bag("dc:subject", *range(start, start + 2000))) for start in (0, 1))
    assert len(extras(many)["keywords"]) < 10
    assert lacking(many, others) == {"keywords"}


def test_a_decode_of_only_the_pixels_gives_the_same_picture():
    data = jpeg_with(exif=exif(Orientation=6), icc_profile=display_p3())
    assert decode_pixels(data, 48) == decode(data, 48).image
