"""Parse an SVG and remove its references to anything outside it. resvg would read any file that an `href` names.

The parser loads no DTD and no external entity, and expat limits how far internal entities may expand. Those have to
be allowed, because Illustrator writes its namespaces with them. Processing instructions are dropped.
"""

import base64
import gzip
import io
import re
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.parsers.expat import errors as expat_errors

from PIL import UnidentifiedImageError

from simapp.errors import Unreadable
from simapp.media.limits import check_size
from simapp.media.readers.design import GZIP_MARK, is_svg
from simapp.media.readers.source import open_with_pillow

MAX_SVG_BYTES = 128 << 20
# How deep SVGs may be embedded in each other.
MAX_NESTING = 3
EMBEDDED_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
# Pillow calls a JPEG with further pictures an MPO.
MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "MPO": "image/jpeg", "GIF": "image/gif", "WEBP": "image/webp"}
DATA_URL = re.compile(r"data:[^,]*?(?P<base64>;base64)?,(?P<body>.*)", re.IGNORECASE | re.DOTALL)
PARSE_REASONS = {
    expat_errors.XML_ERROR_AMPLIFICATION_LIMIT_BREACH: "its entities expand beyond the limit",
    expat_errors.XML_ERROR_UNDEFINED_ENTITY: "it uses an entity that it does not hold itself",
    expat_errors.XML_ERROR_NO_ELEMENTS: "damaged: it is cut short",
    expat_errors.XML_ERROR_UNCLOSED_TOKEN: "damaged: it is cut short",
}


def self_contained_svg(data: bytes, nesting: int = 0) -> ElementTree.Element:
    """The root of an SVG in which every `href` is one of its own elements or an embedded picture."""
    root = _parse(_decompressed(data))
    if local_name(root.tag) != "svg":
        raise UnidentifiedImageError
    fragments = {f"#{element.get('id')}" for element in root.iter() if "id" in element.attrib}
    for element in root.iter():
        for attribute in [name for name in element.attrib if local_name(name) == "href"]:
            href = element.attrib.pop(attribute).strip()
            if url := DATA_URL.fullmatch(href):
                if embedded := _embedded_picture(url, nesting):
                    element.set(attribute, embedded)
            elif href in fragments and not _may_be_read_as_path(href, element):
                element.set(attribute, href)
    return root


def local_name(name: str) -> str:
    """The name of an element or an attribute, without its namespace."""
    return name.rpartition("}")[2]


def _decompressed(data: bytes) -> bytes:
    if data.startswith(GZIP_MARK):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_SVG_BYTES + 1)
        except EOFError as error:
            raise EOFError("truncated") from error
    if len(data) > MAX_SVG_BYTES:
        raise Unreadable(f"larger than the limit of {MAX_SVG_BYTES >> 20} MB for an SVG")
    return data


def _parse(data: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(data.lstrip())
    except ElementTree.ParseError as error:
        raise Unreadable(PARSE_REASONS.get(expat_errors.messages[error.code], f"damaged: {error}")) from error


def _may_be_read_as_path(fragment: str, element: ElementTree.Element) -> bool:
    """resvg takes a fragment for a path in `image`, and in `feImage` if it names nothing that can be drawn."""
    name = local_name(element.tag)
    return name == "image" or (name == "feImage" and ("/" in fragment or "\\" in fragment))


def _embedded_picture(url: re.Match[str], nesting: int) -> str | None:
    """A data URL written anew, so that resvg reads what was checked. None if it holds no picture that can be shown."""
    try:
        data = unquote_to_bytes(url["body"])
        if url["base64"]:
            data = base64.b64decode(data + b"==")  # the padding is optional in a URL
        if not is_svg(data):
            picture = open_with_pillow(data, *EMBEDDED_FORMATS)
            check_size(picture.size)
            media_type = MEDIA_TYPES[picture.format or ""]
        elif nesting < MAX_NESTING:
            data = ElementTree.tostring(self_contained_svg(data, nesting + 1))
            media_type = "image/svg+xml"
        else:
            return None
    except (OSError, ValueError):
        return None
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
