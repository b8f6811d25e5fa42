"""The file suffixes that a scan reads. The decoder itself tells the formats of pictures apart by their bytes."""

import os

RAW_SUFFIXES = frozenset(
    {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff", ".iiq", ".kdc", ".mef", ".mos", ".mrw"}
    | {".nef", ".nrw", ".orf", ".pef", ".raf", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"}
)
DESIGN_SUFFIXES = frozenset({".svg", ".svgz", ".pdf", ".ai"})
SUFFIXES = (
    RAW_SUFFIXES
    | DESIGN_SUFFIXES
    | {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".jxl", ".png", ".apng", ".gif", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".tif", ".tiff", ".bmp", ".psd", ".psb", ".ppm", ".pgm", ".pbm", ".pnm"}
)
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv", ".dv"}
    | {".mpg", ".mpeg", ".mts", ".m2ts", ".mod", ".tod", ".vob"}
)
MEDIA_SUFFIXES = SUFFIXES | VIDEO_SUFFIXES

# Values of `ImageInfo.format` whose files hold more than the picture that is shown for them.
RAW = "RAW"
PSD = "PSD"
VIDEO = "Video"
SVG = "SVG"
PDF = "PDF"
AI = "AI"
# Design files are rendered, and the rendering shows only part of them: no outlines, layers, links or further pages.
DESIGN_FORMATS = (SVG, PDF, AI)


def suffix_of(path: str) -> str:
    """A path's suffix with its dot, in lower case, or an empty text."""
    return os.path.splitext(path)[1].lower()  # noqa: PTH122 (a rescan asks for many, and Path is slow)


def has_video_name(name: str) -> bool:
    """Whether a file is read as a video, going by its suffix."""
    return suffix_of(name) in VIDEO_SUFFIXES
