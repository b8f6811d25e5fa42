"""The meanings of text fields that several standards share. A text is the same fact in all fields of one meaning."""

from typing import NamedTuple

from simapp.media.metadata import names


class Meaning(NamedTuple):
    """The name and field of the facts that a text gives. `is_title` marks a caption that no camera fills in."""

    name: str
    field: str = ""
    is_title: bool = False


KEYWORD = Meaning(names.KEYWORDS)
PERSON = Meaning(names.PEOPLE)
# These two give equal facts, since Windows and others copy a text from one to the other.
DESCRIPTION = Meaning(names.CAPTION)
TITLE = Meaning(names.CAPTION, is_title=True)

RIGHTS = Meaning(names.CREDIT)
CREATOR = Meaning(names.CREDIT, "creator")
CREATOR_POSITION = Meaning(names.CREDIT, "position")
CREDIT_LINE = Meaning(names.CREDIT, "credit line")
SOURCE = Meaning(names.CREDIT, "source")
CONTACT = Meaning(names.CREDIT, "contact")
CAPTION_WRITER = Meaning(names.CREDIT, "caption writer")

SUBLOCATION = Meaning(names.LOCATION, "sublocation")
CITY = Meaning(names.LOCATION, "city")
STATE = Meaning(names.LOCATION, "state")
COUNTRY = Meaning(names.LOCATION, "country")
COUNTRY_CODE = Meaning(names.LOCATION, "country code")

TAKEN = Meaning(names.CAPTURE_TIME)
DIGITIZED = Meaning(names.CAPTURE_TIME, "digitized")
MODIFIED = Meaning(names.CAPTURE_TIME, "modified")
