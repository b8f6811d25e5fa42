"""What each XMP property means to a user. A key is a property, or a whole namespace by its prefix."""

from PIL.ExifTags import Base

from simapp.media.metadata import meanings, names

_STAMPS = """
    xmpMM:DocumentID xmpMM:InstanceID xmpMM:OriginalDocumentID xmpMM:VersionID xmpMM:SaveID xmpMM:LastURL xmpMM:History
    xmpMM:DerivedFrom xmpMM:Ingredients xmpMM:Manifest xmpMM:Pantry xmpMM:RenditionClass xmpMM:RenditionOf
    xmpNote GIMP dc:format xmp:CreatorTool xmp:ModifyDate xmp:MetadataDate xmp:Thumbnails pdf:Producer
    photoshop:ColorMode photoshop:ICCProfile photoshop:LegacyIPTCDigest photoshop:DocumentAncestors
    photoshop:EmbeddedXMPDigest photoshop:SidecarForExtension exif:NativeDigest tiff:NativeDigest
    crs:AlreadyApplied crs:Version crs:ProcessVersion crs:HasSettings crs:HasCrop crs:RawFileName
    iio mwg-rs:AppliedToDimensions exifEX:InteroperabilityIndex
"""
# Adobe's programs copy these out of the maker note, which they then drop.
_FROM_MAKER_NOTE = "aux:LensID aux:ImageNumber aux:ApproximateFocusDistance aux:FlashCompensation aux:Firmware"
# These announce a clip or a gain map, which counts by its own bytes if it is still there.
_FLAGS = """
    hdrgm Container GContainer GCamera:MotionPhoto GCamera:MotionPhotoVersion GCamera:MotionPhotoPresentationTimestampUs
    GCamera:MicroVideo GCamera:MicroVideoVersion GCamera:MicroVideoOffset GCamera:MicroVideoPresentationTimestampUs
    Camera:MotionPhoto Camera:MotionPhotoVersion Camera:MotionPhotoPresentationTimestampUs
"""
ROUTINE = frozenset((_STAMPS + _FROM_MAKER_NOTE + _FLAGS).split())

_KEYWORDS = """
    dc:subject lr:hierarchicalSubject lr:weightedFlatSubject digiKam:TagsList MicrosoftPhoto:LastKeywordXMP
    MicrosoftPhoto:LastKeywordIPTC
"""
MEANINGS = dict.fromkeys(_KEYWORDS.split(), meanings.KEYWORD) | {
    "dc:description": meanings.DESCRIPTION,
    "dc:title": meanings.TITLE,
    "photoshop:Headline": meanings.TITLE,
    "dc:creator": meanings.CREATOR,
    "dc:rights": meanings.RIGHTS,
    "photoshop:Credit": meanings.CREDIT_LINE,
    "photoshop:Source": meanings.SOURCE,
    "photoshop:AuthorsPosition": meanings.CREATOR_POSITION,
    "photoshop:CaptionWriter": meanings.CAPTION_WRITER,
    "Iptc4xmpCore:CreatorContactInfo": meanings.CONTACT,
    "Iptc4xmpCore:Location": meanings.SUBLOCATION,
    "photoshop:City": meanings.CITY,
    "photoshop:State": meanings.STATE,
    "photoshop:Country": meanings.COUNTRY,
    "Iptc4xmpCore:CountryCode": meanings.COUNTRY_CODE,
    "Iptc4xmpExt:PersonInImage": meanings.PERSON,
    "photoshop:DateCreated": meanings.TAKEN,
    "dc:date": meanings.TAKEN,
    "xmp:CreateDate": meanings.DIGITIZED,
}

_FIELDS = {
    names.RATING: "xmp:Label photoshop:Urgency digiKam:PickLabel digiKam:ColorLabel",
    names.CREDIT: "xmpRights plus cc dc:publisher dc:contributor",
    names.LOCATION: "Iptc4xmpExt:LocationCreated Iptc4xmpExt:LocationShown",
    names.PEOPLE: "mwg-rs MP MPRI",
    names.DEVELOP_SETTINGS: "crs darktable",
    names.PANORAMA: "GPano",
    names.FURTHER_PICTURES: "GDepth GImage",
    names.CAMERA_DATA: "GCamera aux exif exifEX tiff",
}
FIELD_NAMES = {key: name for name, keys in _FIELDS.items() for key in keys.split()}

# Properties that repeat an IPTC dataset which has no name of its own here.
IPTC_TWINS = {
    "photoshop:Category": "IPTC 2:15",
    "photoshop:SupplementalCategories": "IPTC 2:20",
    "photoshop:Instructions": "IPTC 2:40",
    "photoshop:TransmissionReference": "IPTC 2:103",
}
EXIF_PREFIXES = ("exif", "exifEX", "tiff", "aux")
# The EXIF tags that those namespaces repeat, with the ones that Pillow names differently.
EXIF_TWINS = {tag.name.lower(): tag.value for tag in Base} | {
    "pixelxdimension": Base.ExifImageWidth.value,
    "pixelydimension": Base.ExifImageHeight.value,
    "imageheight": Base.ImageLength.value,
    "photographicsensitivity": Base.ISOSpeedRatings.value,
    "subjectarea": 0x9214,
    "lens": Base.LensModel.value,
    "lensinfo": Base.LensSpecification.value,
    "serialnumber": Base.BodySerialNumber.value,
    "ownername": Base.CameraOwnerName.value,
}
# The place of each of exif:Flash's fields among the bits of the EXIF tag.
FLASH_BITS = {"exif:Fired": 0, "exif:Return": 1, "exif:Mode": 3, "exif:Function": 5, "exif:RedEyeMode": 6}
