"""The plain values that pass between the layers."""

import os
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple, Self


class Level(StrEnum):
    """What "similar" means, from the narrowest to the broadest."""

    PIXEL = "pixel"
    INSTANCE = "instance"
    SEMANTIC = "semantic"

    @property
    def breadth(self) -> int:
        return list(Level).index(self)


class Relation(StrEnum):
    IDENTICAL = "identical"
    RESAVED = "resaved"
    EDITED = "edited"
    NONE = "none"

    @property
    def is_same_picture(self) -> bool:
        """Whether the two files differ at most in how they were saved."""
        return self in (Relation.IDENTICAL, Relation.RESAVED)


class Edit(StrEnum):
    ROTATED = "rotated"
    MIRRORED = "mirrored"
    CROPPED = "cropped"
    STRETCHED = "stretched"
    RECOLOURED = "recoloured"
    FILTERED = "filtered"
    BORDERED = "bordered"
    MARKED = "marked"
    DAMAGED = "damaged"


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"


class Origin(StrEnum):
    """How a pair came to be judged."""

    CHOSEN = "chosen"  # by the person, or in an imported file
    BORDERLINE = "borderline"
    HARD = "hard"
    RANDOM = "random"
    OVERLAP = "overlap"
    SETTLED = "settled"  # it ends a disagreement


class TrainingSource(StrEnum):
    """What an encoder learnt from."""

    VERDICTS = "verdicts"
    FOLDERS = "folders"
    VIEWS = "views"


class Loss(StrEnum):
    INFONCE = "infonce"
    TRIPLET = "triplet"
    ARCFACE = "arcface"
    CONTRASTIVE = "contrastive"


class Flaw(StrEnum):
    BLURRED = "blurred"
    DARK = "dark"
    BRIGHT = "bright"
    TINY = "tiny"

    @property
    def bit(self) -> int:
        """Stored, so the order above stays."""
        return 1 << list(Flaw).index(self)

    @classmethod
    def among(cls, bits: int) -> list[Self]:
        return [each for each in cls if bits & each.bit]


class Shape(StrEnum):
    LANDSCAPE = "landscape"
    PORTRAIT = "portrait"
    SQUARE = "square"
    PANORAMA = "panorama"


class SemanticModel(StrEnum):
    CLIP = "clip"
    SIGLIP2 = "siglip2"


DEFAULT_LOSS = Loss.TRIPLET
FORMATS = ("JPEG", "PNG", "HEIC", "WebP", "AVIF", "GIF", "TIFF", "BMP", "RAW", "JPEG XL", "PSD", "PPM")
PALETTE_SIZE = 6
# Raise this with any change to what reading a file records in `ImageInfo`. Every picture is then read again.
DETAILS_VERSION = 1
# Raise this with any change to what a proof says. Stored proofs of another version are made again.
PROOF_VERSION = 3
Pair = tuple[int, int]
Box = tuple[int, int, int, int]  # left, top, width and height, in pixels of the upright picture
Side = Literal["a", "b"]
PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Term:
    """One picture, phrase or board of a search. A negative weight asks for less of it."""

    image: PathLike | None = None
    text: str | None = None
    weight: float = 1
    box: Box | None = None
    board: str | None = None


@dataclass(frozen=True)
class Filter:
    """Which pictures a search may give. They must pass all of it, and one entry of each list."""

    folder: PathLike | None = None
    since: date | None = None
    until: date | None = None
    shapes: tuple[Shape, ...] = ()
    least_side: int = 0  # pixels on the longer side
    most_side: int | None = None
    formats: tuple[str, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    flawless: bool = False
    colours: tuple[str, ...] = ()  # all of these

    def __post_init__(self) -> None:
        """A program may well pass lists, and filters are keys of a cache."""
        for name in ("shapes", "formats", "flaws", "colours"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))


@dataclass(frozen=True)
class ImageInfo:
    """What a file says about itself. Width and height are those of the upright picture."""

    width: int
    height: int
    format: str
    size: int
    frames: int = 1
    depth: int = 8
    transparent: bool = False
    taken: str | None = None
    camera: str | None = None
    # What a copy may lack, by its name for the user (a location, keywords...): a digest of each fact, between spaces.
    extras: dict[str, str] = field(default_factory=dict)
    version: int = DETAILS_VERSION

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier release recorded these details, so that the file may hold more than they say."""
        return self.version < DETAILS_VERSION

    @property
    def pixels(self) -> int:
        return self.width * self.height


@dataclass(frozen=True)
class Content:
    id: int
    sha256: str
    details: ImageInfo


@dataclass(frozen=True)
class Fingerprint:
    """What one pass over a file's pixels yields."""

    details: ImageInfo
    hashes: bytes  # a 64-bit pHash for each of the 8 orientations, upright first
    look: bytes  # a digest of the pixels, which survives a change of metadata


class FileStat(NamedTuple):
    """Tells from `stat` alone that a file has changed."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(frozen=True)
class File:
    id: int
    path: Path
    content: Content
    modified_ns: int

    @property
    def details(self) -> ImageInfo:
        return self.content.details


@dataclass(frozen=True)
class Folder:
    id: int
    path: Path
    online: bool
    files: int


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


@dataclass(frozen=True)
class Proof:
    """How picture b relates to picture a."""

    relation: Relation
    how: tuple[Edit, ...] = ()
    # The affine map from a to b as two rows of three, with each picture's sides scaled to 1.
    transform: tuple[float, ...] | None = None
    # The picture that the other was made from, where the pixels tell.
    source: Side | None = None
    # "Covers" means reproduces it at its own resolution, so that the covered file may go.
    a_covers_b: bool = False
    b_covers_a: bool = False

    @property
    def is_copy(self) -> bool:
        return self.relation is not Relation.NONE

    def reversed(self) -> Self:
        import numpy as np  # `simapp --help` imports this module

        transform = self.transform
        if transform is not None:
            transform = tuple(np.linalg.inv(np.reshape([*transform, 0, 0, 1], (3, 3)))[:2].ravel().tolist())
        source: Side | None = None if self.source is None else "b" if self.source == "a" else "a"
        return replace(self, transform=transform, source=source, a_covers_b=self.b_covers_a, b_covers_a=self.a_covers_b)


IDENTITY = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
SAME_BYTES = Proof(Relation.IDENTICAL, transform=IDENTITY, a_covers_b=True, b_covers_a=True)
UNRELATED = Proof(Relation.NONE)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@dataclass(frozen=True)
class Verdict:
    a: int
    b: int
    level: Level
    answer: Answer
    labeler: str
    time: str = field(default_factory=now)
    # Two identical files have one content, so their verdict is on their paths.
    paths: tuple[Path, Path] | None = None
    origin: Origin = Origin.CHOSEN
    id: int = 0


class FolderRule(StrEnum):
    PREFER = "prefer"
    PROTECT = "protect"


class BlockerKind(StrEnum):
    """A reason not to remove a file in favour of a kept one. The trash stores the values."""

    # The file is needed where it is.
    PROTECTED = "protected"
    OTHER_PROGRAM = "other_program"
    KEEP_BOTH = "keep_both"
    RAW_PAIR = "raw_pair"
    LINK_TARGET = "link_target"
    DELIVERABLE = "deliverable"
    ALBUM = "album"
    BOARD_EXPORT = "board_export"
    SEQUENCE = "sequence"
    # The kept file is not the one to keep.
    CHOSEN = "chosen"
    REJECTED = "rejected"
    HARD_LINK = "hard_link"
    KEPT_ON_REMOVABLE = "kept_on_removable"
    KEPT_BY_OTHER_PROGRAM = "kept_by_other_program"
    # The kept file is no copy of it.
    NO_COPY = "no_copy"
    OTHER_PICTURE = "other_picture"
    EDIT = "edit"
    ORIGINAL = "original"
    VARIANT = "variant"
    # The kept file is a copy that may hold less.
    RAW_FILE = "raw_file"
    KEPT_IS_RAW = "kept_is_raw"
    BETTER = "better"
    UNKNOWN_ORDER = "unknown_order"
    RICHER = "richer"
    METADATA = "metadata"
    COMPANION = "companion"
    OTHER_COMPANION = "other_companion"
    VIDEO = "video"
    OUTDATED = "outdated"


class Blocker(NamedTuple):
    """One reason not to remove a file. The subject names the field, file or edit that it is about."""

    kind: BlockerKind
    subject: str = ""


class TrashState(StrEnum):
    MOVING = "moving"
    TRASHED = "trashed"
    RESTORING = "restoring"
    DELETING = "deleting"


@dataclass(frozen=True)
class Move:
    home: Path
    stored: Path


@dataclass(frozen=True)
class Trashed:
    """A picture in the trash, with its companions and the file that was kept in its place."""

    id: int
    cleanup_id: int
    time: str
    content: Content
    kept_content_id: int
    kept_path: Path
    state: TrashState
    moves: list[Move]  # the picture, then its companions
    relation: Relation | None  # to the kept file; an earlier release may not have recorded it
    accepted: tuple[Blocker, ...]  # what a person overruled in moving it

    @property
    def kept(self) -> Path | None:
        """The file that was kept in its place, if there was one."""
        return None if self.is_last_copy else self.kept_path

    @property
    def companions(self) -> list[Path]:
        """Where its companions came from."""
        return [move.home for move in self.moves[1:]]

    @property
    def has_no_copy(self) -> bool:
        """Whether what was kept in its place is another picture, an edit, or nothing."""
        return self.relation is not None and not self.relation.is_same_picture

    @property
    def path(self) -> Path:
        return self.moves[0].home

    @property
    def is_last_copy(self) -> bool:
        """A person threw it out with nothing in its place. The journal then names it as its own kept file."""
        return self.kept_path == self.path and self.kept_content_id == self.content.id
