"""An XMP packet as plain values: texts, lists and dictionaries. Expat reads the XML."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

Value = str | list["Value"] | dict[str, "Value"]

SIMAPP_NAMESPACE = "urn:simapp:xmp:1.0/"
# A namespace goes by its usual prefix, whichever one a file gives it. An unknown one goes by its address.
PREFIXES = {
    "adobe:ns:meta/": "x",
    "http://www.w3.org/XML/1998/namespace": "xml",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://ns.adobe.com/xap/1.0/": "xmp",
    "http://ns.adobe.com/xap/1.0/mm/": "xmpMM",
    "http://ns.adobe.com/xap/1.0/rights/": "xmpRights",
    "http://ns.adobe.com/xmp/note/": "xmpNote",
    "http://ns.adobe.com/pdf/1.3/": "pdf",
    "http://ns.adobe.com/photoshop/1.0/": "photoshop",
    "http://ns.adobe.com/lightroom/1.0/": "lr",
    "http://ns.adobe.com/camera-raw-settings/1.0/": "crs",
    "http://ns.adobe.com/hdr-gain-map/1.0/": "hdrgm",
    "http://ns.adobe.com/tiff/1.0/": "tiff",
    "http://ns.adobe.com/exif/1.0/": "exif",
    "http://ns.adobe.com/exif/1.0/aux/": "aux",
    "http://cipa.jp/exif/1.0/": "exifEX",
    "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/": "Iptc4xmpCore",
    "http://iptc.org/std/Iptc4xmpExt/2008-02-29/": "Iptc4xmpExt",
    "http://ns.useplus.org/ldf/xmp/1.0/": "plus",
    "http://creativecommons.org/ns#": "cc",
    "http://www.metadataworkinggroup.com/schemas/regions/": "mwg-rs",
    "http://ns.microsoft.com/photo/1.0/": "MicrosoftPhoto",
    "http://ns.microsoft.com/photo/1.0": "MicrosoftPhoto",
    "http://ns.microsoft.com/photo/1.2/": "MP",
    "http://ns.google.com/photos/1.0/camera/": "GCamera",
    "http://ns.google.com/photos/1.0/container/": "Container",
    "http://ns.google.com/photos/1.0/panorama/": "GPano",
    "http://ns.google.com/photos/1.0/depthmap/": "GDepth",
    "http://ns.google.com/photos/1.0/image/": "GImage",
    "http://ns.apple.com/ImageIO/1.0/": "iio",
    "http://www.digikam.org/ns/1.0/": "digiKam",
    "http://darktable.sf.net/": "darktable",
    "http://www.gimp.org/xmp/": "GIMP",
    SIMAPP_NAMESPACE: "simapp",
}
WRAPPERS = ("x:xmpmeta", "x:xapmeta", "rdf:RDF", "rdf:Description")
ARRAYS = ("rdf:Bag", "rdf:Seq", "rdf:Alt")
# Attributes that belong to the notation.
SYNTAX = ("rdf:about", "rdf:parseType", "rdf:nodeID", "rdf:datatype", "about", "xml:lang", "x:xmptk", "x:xaptk")


def read_properties(packet: bytes) -> list[tuple[str, Value]]:
    """The top-level properties of a packet, each as `prefix:name` with its value. Raises if the XML is broken."""
    return list(_properties(_parse(packet)))


def _parse(packet: bytes) -> Element:
    """Prefixes are resolved here, because Expat would refuse a packet that leaves one undeclared."""
    builder = TreeBuilder()
    scopes: list[dict[str, str]] = [{}]

    def resolved(name: str) -> str:
        prefix, _, local = name.rpartition(":")
        namespace = scopes[-1].get(prefix, prefix)
        return f"{namespace}:{local}" if namespace else local

    def start(name: str, attributes: dict[str, str]) -> None:
        declared = {key[6:]: PREFIXES.get(uri, uri) for key, uri in attributes.items() if key.startswith("xmlns")}
        scopes.append(scopes[-1] | declared if declared else scopes[-1])
        fields = {resolved(key): text for key, text in attributes.items() if not key.startswith("xmlns")}
        builder.start(resolved(name), {key: text for key, text in fields.items() if key not in SYNTAX})

    def end(name: str) -> None:
        builder.end(resolved(name))
        scopes.pop()

    def refuse_doctype(*_: object) -> None:
        raise ValueError("XMP has no document type, whose entities could expand without limit")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.Parse(packet, True)
    return builder.close()


def _properties(element: Element) -> Iterator[tuple[str, Value]]:
    if element.tag not in WRAPPERS:
        yield element.tag, _value(element)
        return
    yield from element.attrib.items()
    if text := (element.text or "").strip():
        yield element.tag, text
    for child in element:
        yield from _properties(child)


def _value(element: Element) -> Value:
    if len(element) == 1 and element[0].tag in ARRAYS:
        return [_value(item) for item in element[0]]
    fields: dict[str, Value] = dict(element.attrib)
    for child in element:
        for key, value in _properties(child):
            fields[key] = [fields[key], value] if key in fields else value
    text = (element.text or "").strip()
    if not fields:
        return text
    if text:
        fields["rdf:value"] = text
    return fields.get("rdf:resource", fields) if len(fields) == 1 else fields
