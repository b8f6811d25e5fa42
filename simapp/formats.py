"""The file suffixes that a scan reads. The decoder itself tells formats apart by their bytes."""

RAW_SUFFIXES = frozenset(
    {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff", ".iiq", ".kdc", ".mef", ".mos", ".mrw"}
    | {".nef", ".nrw", ".orf", ".pef", ".raf", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"}
)
SUFFIXES = (
    RAW_SUFFIXES
    | {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".jxl", ".png", ".apng", ".gif", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".tif", ".tiff", ".bmp", ".psd", ".psb", ".ppm", ".pgm", ".pbm", ".pnm"}
)

# Values of `ImageInfo.format` whose files hold more than the picture that is shown for them.
RAW = "RAW"
PSD = "PSD"
