"""How Google Takeout names the JSON file of a picture.

The name is `IMG.jpg.json` or `IMG.jpg.supplemental-metadata.json`, with the part before `.json` cut at 46 characters.
A second picture of one name is `IMG(1).jpg`, and the number follows the cut: `IMG.jpg.supplemental-metadata(1).json`.
`IMG-edited.jpg` has no file of its own and shares that of `IMG.jpg`.
"""

import re
import unicodedata
from typing import NamedTuple

MAX_NAME_LENGTH = 46
SUPPLEMENT = ".supplemental-metadata"
NUMBERED = re.compile(r"(?P<rest>.+?)(?P<number>\(\d+\))?", re.DOTALL)
# Takeout marks an edit in the language of the account.
EDIT_WORDS = (
    *("edited", "effects", "smile", "mix", "bearbeitet", "bewerkt", "edytowane", "modificato", "modifié"),
    *("ha editado", "editado", "editada", "editat", "redigerad", "redigeret", "redigert", "muokattu", "upraveno"),
    *(
        "upravené",
        "szerkesztett",
        "düzenlendi",
        "измененный",
        "изменено",
        "編集済み",
        "已修改",
        "已编辑",
        "已編輯",
        "수정됨",
    ),
)
EDIT_MARK = re.compile(rf"(?<=.)-({'|'.join(EDIT_WORDS)})(?=$| ?\()", re.IGNORECASE)


class JsonName(NamedTuple):
    """The parts of a JSON file's name before `.json`. The last two may be empty."""

    owner: str
    supplement: str
    number: str


def split_number(stem: str) -> tuple[str, str]:
    """`IMG(1)` as `IMG` and `(1)`. The second part is empty if there is no number."""
    match = NUMBERED.fullmatch(stem) if stem.endswith(")") else None
    return (match["rest"], match["number"] or "") if match else (stem, "")


def split_json_stem(stem: str) -> JsonName:
    """Take a JSON file's name apart, given without `.json`."""
    rest, number = split_number(stem)
    owner, dot, ending = rest.rpartition(".")
    if owner and SUPPLEMENT.startswith(dot + ending.lower()):
        return JsonName(owner, dot + ending, number)
    return JsonName(rest, "", number)


def cut_names(name: str) -> set[str]:
    """What Takeout leaves of a name that is too long, counted in characters or in UTF-16 units. Empty if it fits."""
    name = unicodedata.normalize("NFC", name)
    units = name.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * MAX_NAME_LENGTH:
        return set()
    return {name[:MAX_NAME_LENGTH], units[: 2 * MAX_NAME_LENGTH].decode("utf-16-le", "ignore")}


def without_edit_mark(stem: str) -> str:
    """The stem of the original of an edited picture. Any other stem is returned as it is."""
    if "-" not in stem:
        return stem
    composed = unicodedata.normalize("NFC", stem)
    if EDIT_MARK.search(composed):
        return EDIT_MARK.sub("", composed, count=1)
    # A picture's own name is cut too, which may leave only the start of the mark.
    rest, number = split_number(composed)
    original, _, ending = rest.rpartition("-")
    was_cut = len(rest) in (MAX_NAME_LENGTH, MAX_NAME_LENGTH + 1)
    if was_cut and original and any(word.startswith(ending.lower()) for word in EDIT_WORDS):
        return original + number
    return stem
