"""What each EXIF or TIFF tag means to a user, by its standard name. XMP repeats these fields under the same names."""

import re

from PIL.ExifTags import GPS, Base

from simapp.media.metadata import meanings

_LAYOUT = """
    NewSubfileType SubfileType ImageWidth ImageLength BitsPerSample Compression PhotometricInterpretation Thresholding
    FillOrder StripOffsets SamplesPerPixel RowsPerStrip StripByteCounts MinSampleValue MaxSampleValue
    PlanarConfiguration FreeOffsets FreeByteCounts T4Options T6Options PageNumber Predictor ColorMap TileWidth
    TileLength TileOffsets TileByteCounts SubIFDs InkSet NumberOfInks DotRange ExtraSamples SampleFormat
    SMinSampleValue SMaxSampleValue JPEGTables JPEGProc JpegIFOffset JpegIFByteCount JpegRestartInterval JpegQTables
    JpegDCTables JpegACTables ExifOffset GPSInfo ExifInteroperabilityOffset ExifImageWidth ExifImageHeight
    RelatedImageWidth RelatedImageLength CompressedBitsPerPixel ComponentsConfiguration
"""
_DISPLAY = """
    Orientation XResolution YResolution ResolutionUnit TransferFunction WhitePoint
    PrimaryChromaticities YCbCrCoefficients YCbCrSubSampling YCbCrPositioning ReferenceBlackWhite InterColorProfile
    ColorSpace Gamma
"""
_STAMPS = """
    Software ProcessingSoftware HostComputer DateTime SubsecTime OffsetTime ExifVersion FlashPixVersion FileSource
    SceneType
"""
_WINDOWS_PADDING = {0xEA1C, 0xEA1D}
# Gamma, rendering intent, resolution and palette, which Windows copies from a PNG or GIF that it converts.
_WINDOWS_CONVERSION = {0x0301, 0x0302, 0x0303, *range(0x5100, 0x5105), *range(0x5110, 0x5113), 0x5090, 0x5091}
# The position on a canvas, and SGI's layout of the samples.
_MORE_LAYOUT = {286, 287, 32995, 32996, 32997, 32998}
ROUTINE_TAGS = frozenset(
    {Base[name].value for name in (_LAYOUT + _DISPLAY + _STAMPS).split()}
    | _WINDOWS_PADDING
    | _WINDOWS_CONVERSION
    | _MORE_LAYOUT
)
# These put the time of the save in DateTime. A camera or a scanner puts the time of the capture there.
EDITORS = re.compile(
    r"adobe|photoshop|lightroom|gimp|paint|affinity|pixelmator|krita|darktable|rawtherapee|capture one|luminar|dxo"
    r"|picasa|google|snapseed|instagram|canva|acd ?s|irfanview|xnview|faststone|photoscape|digikam|shotwell|gthumb"
    r"|gwenview|magick|windows|microsoft|quicktime|preview|iphoto|aperture|\bphotos\b|editor|tifffile|pillow",
    re.IGNORECASE,
)
# The hemispheres are read with their coordinates, and the sign with the altitude.
# The units say nothing by themselves.
ROUTINE_GPS_TAGS = frozenset(
    {GPS.GPSVersionID, GPS.GPSMapDatum, GPS.GPSStatus, *(tag for tag in GPS if tag.name.endswith("Ref"))}
)

COORDINATE_TAGS = {
    GPS.GPSLatitude: GPS.GPSLatitudeRef,
    GPS.GPSLongitude: GPS.GPSLongitudeRef,
    GPS.GPSDestLatitude: GPS.GPSDestLatitudeRef,
    GPS.GPSDestLongitude: GPS.GPSDestLongitudeRef,
}

TEXT_TAGS: dict[int, meanings.Meaning] = {
    Base.ImageDescription: meanings.DESCRIPTION,
    Base.UserComment: meanings.DESCRIPTION,
    Base.XPTitle: meanings.TITLE,
    Base.XPComment: meanings.DESCRIPTION,
    Base.XPSubject: meanings.TITLE,
    Base.XPKeywords: meanings.KEYWORD,
    Base.Artist: meanings.CREATOR,
    Base.XPAuthor: meanings.CREATOR,
    Base.Copyright: meanings.RIGHTS,
    Base.DateTimeOriginal: meanings.TAKEN,
    Base.OffsetTimeOriginal: meanings.TAKEN,
    Base.DateTimeDigitized: meanings.DIGITIZED,
    Base.OffsetTimeDigitized: meanings.DIGITIZED,
}
# These list several values, between semicolons.
LIST_TAGS = frozenset({Base.XPKeywords, Base.XPAuthor, Base.Artist})
UTF16_TAGS = frozenset({Base.XPTitle, Base.XPComment, Base.XPSubject, Base.XPKeywords, Base.XPAuthor})

RATING_PERCENT = 0x4749
PHOTOSHOP_LAYERS = 37724
# GeoTIFF's scale, tie points, matrix and keys, then GDAL's metadata, no-data value and camera model.
GEOTIFF_TAGS = frozenset({33550, 33920, 33922, 34264, 34735, 34736, 34737, 42112, 42113, 50844})
