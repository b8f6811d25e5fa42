"""Standard XMP packets and Takeout records, and ExifTool as an independent reader of what simapp writes."""

import json
import shutil
import subprocess
from xml.sax.saxutils import escape

import pytest
from photos import write

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "own": "urn:example:own/",
}


def packet(keywords=(), caption=None, rating=None, more=""):
    body = more
    if keywords:
        items = "".join(f"<rdf:li>{escape(keyword)}</rdf:li>" for keyword in keywords)
        body += f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>"
    if caption:
        item = f'<rdf:li xml:lang="x-default">{escape(caption)}</rdf:li>'
        body += f"<dc:description><rdf:Alt>{item}</rdf:Alt></dc:description>"
    if rating:
        body += f"<xmp:Rating>{rating}</xmp:Rating>"
    declared = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in NAMESPACES.items())
    description = f'<rdf:Description rdf:about="">{body}</rdf:Description>'
    return f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {declared}>{description}</rdf:RDF></x:xmpmeta>'.encode()


def sidecar(picture, *arguments, **options):
    return write(picture.with_name(f"{picture.name}.xmp"), packet(*arguments, **options))


def takeout_record(picture, timestamp=1564660800, place=(0.0, 0.0), **fields):
    """The default time is noon UTC on 1 August 2019."""
    record = {
        "title": picture.name,
        "description": "",
        "imageViews": "3",
        "creationTime": {"timestamp": "1600000000"},
        "photoTakenTime": {"timestamp": str(timestamp)},
        "geoData": {"latitude": place[0], "longitude": place[1], "altitude": 0.0},
        "googlePhotosOrigin": {"mobileUpload": {"deviceType": "ANDROID_PHONE"}},
    }
    path = picture.with_name(f"{picture.name}.supplemental-metadata.json")
    return write(path, json.dumps(record | fields).encode())


def exiftool(path):
    if not shutil.which("exiftool"):
        pytest.skip("ExifTool is not installed")
    done = subprocess.run(["exiftool", "-json", "-n", "-XMP:all", "-Warning", path], capture_output=True, check=True)
    return json.loads(done.stdout)[0]
