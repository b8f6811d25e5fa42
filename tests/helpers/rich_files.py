"""Files that Pillow cannot write by itself: RAW, Photoshop, HDR, and pictures with further pictures."""

import io
import struct
import zlib

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401 (lets Pillow save JPEG XL)
import tifffile
from PIL import Image, ImageCms
from PIL.PngImagePlugin import PngInfo

pillow_heif.register_heif_opener()

XYZ_TO_SRGB = (3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057)
# By their code points: BT.2020 and Display P3.
FROM_SRGB = {
    9: [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]],
    12: [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]],
}
SRGB_CURVE, PQ, HLG = 13, 16, 18


def encoded(image, format_name, **options):
    out = io.BytesIO()
    image.save(out, format_name, **options)
    return out.getvalue()


def gap(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


def light_of(image):
    signal = np.asarray(image) / 255
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def dng(scene, preview=None, orientation=1, taken="2020:05:17 10:30:00", jpeg=True):
    """A Bayer mosaic of the scene, behind a preview if one is given."""
    light = light_of(scene)
    mosaic = light[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    camera = [
        (271, "s", 0, "Acme"),
        (272, "s", 0, "Acme One"),
        (274, "H", 1, orientation),
        (36867, "s", 0, taken),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50721, "2i", 9, [part for value in XYZ_TO_SRGB for part in (round(value * 10_000), 10_000)]),
        (50728, "2I", 3, (1, 1) * 3),
    ]
    sensor = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2)), (50717, "H", 1, 65535)]
    out = io.BytesIO()
    with tifffile.TiffWriter(out) as tiff:
        if preview:
            layout = {"subfiletype": 1, "subifds": 1, "extratags": camera, "rowsperstrip": preview.height}
            if jpeg:
                strips = iter([encoded(preview, "JPEG", quality=92)])
                shape = (preview.height, preview.width, 3)
                tiff.write(strips, shape=shape, dtype="u1", compression="zlib", photometric="rgb", **layout)
            else:
                tiff.write(np.asarray(preview), photometric="rgb", **layout)
        tags = sensor if preview else sensor + camera
        tiff.write((mosaic * 65535).astype(np.uint16), photometric="cfa", subfiletype=0, extratags=tags)
    if preview and jpeg:  # tifffile has no JPEG codec of its own, and so would not take the strip as one
        out.seek(0)
        with tifffile.TiffFile(out) as tiff:
            tiff.pages[0].tags["Compression"].overwrite(7)
            tiff.pages[0].tags["PhotometricInterpretation"].overwrite(6)
    return out.getvalue()


def psd(image, layers=(), bits=8, version=1, packed=True, selection=False, resources=None):
    """`image` is the merged picture. A saved selection is one more channel, which is not transparency."""
    mode = {"L": 1, "RGB": 3, "RGBA": 3, "CMYK": 4, "LAB": 9}[image.mode]
    transparent = image.mode == "RGBA"
    if transparent:
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
        image = Image.merge("RGBA", (*on_white.split()[:3], image.getchannel("A")))
    planes = [255 - np.asarray(band) if mode == 4 else np.asarray(band) for band in image.split()]
    planes += [np.zeros_like(planes[0])] * selection
    deepened = {
        8: lambda x: x,
        16: lambda x: (x * np.uint16(257)).astype(">u2"),
        32: lambda x: light_of(x).astype(">f4"),
    }
    rows = [row.tobytes() for plane in planes for row in deepened[bits](plane)]
    if packed:
        rows = [b"".join(_literal(row[at : at + 128]) for at in range(0, len(row), 128)) for row in rows]
        rows.insert(0, b"".join(len(row).to_bytes(2 * version) for row in rows))

    layer_list = _layer_list(layers, transparent) if layers else b""
    listed = (resources or {}).items()
    return b"".join(
        [
            struct.pack(">4sH6xHIIHHI", b"8BPS", version, len(planes), image.height, image.width, bits, mode, 0),
            _sized(b"".join(b"8BIM" + struct.pack(">HH", key, 0) + _sized(x) + bytes(len(x) % 2) for key, x in listed)),
            _sized(_sized(layer_list, 4 * version) + bytes(4), 4 * version),
            int(packed).to_bytes(2),
            *rows,
        ]
    )


def _layer_list(layers, transparent):
    records = (
        struct.pack(">4iH", 0, 0, layer.height, layer.width, 3)
        + b"".join(struct.pack(">hI", channel, 2 + layer.width * layer.height) for channel in range(3))
        + b"8BIMnorm\xff\0\0\0"
        + _sized(bytes(12))
        for layer in layers
    )
    pixels = (bytes(2) + band.tobytes() for layer in layers for band in layer.split())
    return b"".join([struct.pack(">h", -len(layers) if transparent else len(layers)), *records, *pixels])


def _literal(run):
    return bytes([len(run) - 1]) + run


def _sized(body, length_bytes=4):
    return len(body).to_bytes(length_bytes) + body


def signal_of(light, primaries, transfer):
    """Light of 1 is paper white, at 203 nits."""
    light = light @ np.transpose(FROM_SRGB[primaries])
    if transfer == PQ:
        power = (light * 203 / 10_000) ** (2610 / 16384)
        return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    if transfer == HLG:
        shown = light * 203 / 1000
        scene = shown * np.maximum(shown @ [0.2627, 0.678, 0.0593], 1e-9)[..., None] ** (-0.2 / 1.2)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def in_space(light, format_name, primaries, transfer):
    """HEIF in 10 bits, PNG or AVIF in 8, with code points and no profile."""
    signal = signal_of(light, primaries, transfer).clip(0, 1)
    image = Image.fromarray((signal * 255).round().astype(np.uint8))
    if format_name == "PNG":
        chunks = PngInfo()
        chunks.add(b"cICP", bytes([primaries, transfer, 0, 1]))
        return encoded(image, "PNG", pnginfo=chunks)
    if format_name == "AVIF":
        before, mark, after = encoded(image, "AVIF", quality=100, subsampling="4:4:4", speed=10).partition(b"colrnclx")
        return before + mark + struct.pack(">HH", primaries, transfer) + after[4:]
    out, samples = io.BytesIO(), (signal * 65535).round().astype("<u2").tobytes()
    space = {"color_primaries": primaries, "transfer_characteristics": transfer, "matrix_coefficients": 6}
    pillow_heif.encode("RGB;16", image.size, samples, out, quality=90, chroma=444, full_range_flag=1, **space)
    return out.getvalue()


def with_further_picture(image, further, gain_map=False):
    marks = {"xmp": b'<x:xmpmeta><rdf:Description hdrgm:Version="1.0"/></x:xmpmeta>'} if gain_map else {}
    return encoded(image, "MPO", save_all=True, append_images=[further], quality=92, **marks)


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def display_p3():
    """sRGB's profile with Display P3's primaries, under another name."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.292, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, xyz in primaries.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in xyz))
    return bytes(profile).replace("sRGB".encode("utf-16-be"), "P3  ".encode("utf-16-be"))
