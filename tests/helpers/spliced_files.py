"""Blocks of metadata, and files with such blocks spliced in, as programs other than Pillow write them."""

import struct

from photos import photo
from rich_files import encoded, png_chunk

SMALL = photo("coffee", 96)
CLIP = b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom\0\0\0\x10mdatmovement"
NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "GPano": "http://ns.google.com/photos/1.0/panorama/",
    "GCamera": "http://ns.google.com/photos/1.0/camera/",
    "GIMP": "http://www.gimp.org/xmp/",
    "lab": "https://example.org/lab/",
}


def packet(elements="", attributes=""):
    """An XMP packet with its namespaces declared, and padded."""
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="Kit 6">'
        f'<rdf:RDF {declared}><rdf:Description rdf:about="" {attributes}>{elements}</rdf:Description></rdf:RDF>'
        '</x:xmpmeta>\n    \n<?xpacket end="w"?>'
    ).encode()


def bag(key, *items):
    return f"<{key}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{key}>"


def segment(marker, body):
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body


def jpeg_with(*insertions, **options):
    """A JPEG with these bytes after its JFIF segment."""
    plain = encoded(SMALL, "JPEG", **options)
    return plain[:20] + b"".join(insertions) + plain[20:]


def png_with(*chunks):
    """A PNG with these chunks, each as its kind and body, after its header."""
    plain = encoded(SMALL, "PNG")
    return plain[:33] + b"".join(png_chunk(kind, body) for kind, body in chunks) + plain[33:]


def resource(number, body):
    return b"8BIM" + struct.pack(">HHI", number, 0, len(body)) + body + bytes(len(body) % 2)


def photoshop_segment(*resources):
    return segment(0xED, b"Photoshop 3.0\0" + b"".join(resources))


def iptc(*datasets):
    """An IPTC block of the application record, from pairs of a dataset's number and its bytes."""
    return b"".join(struct.pack(">BBBH", 0x1C, 2, number, len(value)) + value for number, value in datasets)


def jpeg_with_iptc(*datasets):
    return jpeg_with(photoshop_segment(resource(1028, iptc((0, b"\0\4"), *datasets))))
