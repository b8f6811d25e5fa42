"""Build what people bring to a clean-up: a Google Takeout, an old disk and a chat folder, of the same photos.

ExifTool writes the metadata, and FFmpeg's encoders in PyAV the videos.
"""

import json
import random
import shutil
import subprocess
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from pathlib import Path

import av
from PIL import Image

ALBUMS = ("Wedding", "Urlaub Südtirol", "家族", "Best of 2019")
KEYWORDS = ("family", "beach", "Köln", "work", "夏", "to print")
CUT_NAME = 46


@dataclass
class Shot:
    """One photo or video: its files, of which all but one are redundant, and the facts that they hold between them."""

    files: list[Path] = field(default_factory=list)
    facts: set[tuple[str, str]] = field(default_factory=set)
    has_conflict: bool = False
    encoded_again: Path | None = None  # a video that only a person may remove


class Archive:
    """The three folders, filled one shot at a time."""

    def __init__(self, top: Path, seed: int) -> None:
        self.top = top
        self.shots: list[Shot] = []
        self._random = random.Random(seed)
        self._exiftool_arguments: list[str] = []
        self._copies: list[tuple[Path, Path]] = []  # made once ExifTool has written their sources
        self._export = top / "Takeout" / "Google Photos"

    def add_photo(self, source: Path) -> None:
        """Scatter one photo over the three folders."""
        shot, taken, name = self._new_shot(".jpg")
        image = Image.open(source).convert("RGB")
        original = self._save(shot, image, self.top / "Old disk" / str(taken.year) / name, 95)
        has_exif = self._chance(0.8)
        camera = {"Make": "Acme", "Model": "Acme One", "DateTimeOriginal": f"{taken:%Y:%m:%d %H:%M:%S}", "ISO": 200}
        if has_exif:
            self._tag(original, camera)

        if self._chance(0.85):
            upload = self._export / f"Photos from {taken.year}" / name
            if self._chance(0.6):
                self._copy(shot, original, upload)
            else:  # Google's storage saver
                self._tag(self._save(shot, self._shrunk(image, 0.85), upload, 80), camera if has_exif else {})
            self._describe_in_takeout(shot, upload, taken)
        if self._chance(0.3):  # sorted and tagged in a photo manager
            tagged = self.top / "Old disk" / "Sorted" / name
            keywords, rating = self._random.sample(KEYWORDS, 2), self._random.randint(1, 4)
            shot.facts |= {("keyword", keyword) for keyword in keywords} | {("rating", str(rating))}
            if self._chance(0.5):
                self._copy(shot, original, tagged)
                self._tag(Path(f"{tagged}.xmp"), {"XMP:Subject": keywords, "XMP:Rating": rating})
            else:
                self._save(shot, self._shrunk(image, 0.75), tagged, 85)
                tags = {"IPTC:CodedCharacterSet": "UTF8", "IPTC:Keywords": keywords, "XMP:Rating": rating}
                if self._chance(0.3):
                    tags["IPTC:Caption-Abstract"] = f"Print of {name}"
                    shot.has_conflict = any(kind == "caption" for kind, _ in shot.facts)
                    shot.facts.add(("caption", f"Print of {name}"))
                self._tag(tagged, tags)
        if self._chance(0.4):
            sent = taken + timedelta(days=self._random.randint(0, 30))
            self._save(
                shot, self._shrunk(image, 0.6), self.top / "Chat" / f"IMG-{sent:%Y%m%d}-WA{len(self.shots):04}.jpg", 70
            )

    def add_video(self, source: Path) -> None:
        """Add a pan across a photo: on the disk, in the Takeout, and perhaps encoded again in the chat."""
        shot, taken, name = self._new_shot(".mp4")
        original = self.top / "Old disk" / str(taken.year) / name
        _write_pan(source, original, (640, 480), 30)
        shot.files.append(original)
        upload = self._export / f"Photos from {taken.year}" / name
        self._copy(shot, original, upload)
        self._describe_in_takeout(shot, upload, taken)
        if self._chance(0.5):
            shot.encoded_again = self.top / "Chat" / f"VID-{taken:%Y%m%d}-WA{len(self.shots):04}.mp4"
            _write_pan(source, shot.encoded_again, (320, 240), 24)

    def finish(self) -> None:
        """Write the metadata, and make the identical copies."""
        subprocess.run(
            ["exiftool", "-@", "-"], input="\n".join(self._exiftool_arguments).encode(), check=True, capture_output=True
        )
        for source, target in self._copies:
            shutil.copyfile(source, target)

    def _new_shot(self, suffix: str) -> tuple[Shot, datetime, str]:
        self.shots.append(Shot())
        taken = datetime(2016, 1, 1) + timedelta(seconds=self._random.randrange(5 * 365 * 86400))
        long_ending = "_from_the_second_camera_HDR" if self._chance(0.1) else ""
        return self.shots[-1], taken, f"IMG_{len(self.shots):04}{long_ending}{suffix}"

    def _describe_in_takeout(self, shot: Shot, upload: Path, taken: datetime) -> None:
        """Write the JSON file, and perhaps put the upload in albums too."""
        instant = taken.replace(tzinfo=UTC) - timedelta(hours=self._random.choice((-7, 0, 2, 5.5)))
        record = {
            "title": upload.name,
            "description": "",
            "photoTakenTime": {"timestamp": str(int(instant.timestamp()))},
        }
        shot.facts.add(("time", f"{taken:%S}"))  # the seconds are the same in every time zone
        if self._chance(0.5):
            latitude, longitude = self._random.uniform(-60, 60), self._random.uniform(-170, 170)
            record["geoData"] = {"latitude": latitude, "longitude": longitude, "altitude": 12.5}
            shot.facts.add(("place", f"{latitude:.3f} {longitude:.3f}"))
        if self._chance(0.2):
            record["description"] = f"About {upload.name} <3"
            shot.facts.add(("caption", f"About {upload.name} <3"))
        if self._chance(0.3):
            record["people"] = [{"name": "Person A"}]
            shot.facts.add(("person", "Person A"))
        if self._chance(0.15):
            record["favorited"] = True
            shot.facts.add(("rating", "5"))
        places = [upload]
        for title in self._random.sample(ALBUMS, self._random.choice((0, 0, 1, 1, 2))):
            places.append(self._export / title / upload.name)
            self._copy(shot, upload, places[-1])
            places[-1].with_name("metadata.json").write_text(json.dumps({"title": title, "description": ""}))
            shot.facts.add(("keyword", title))
        for path in places:
            noise = {
                "imageViews": str(self._random.randrange(99)),
                "url": f"https://example.com/{self._random.random()}",
            }
            json_name = f"{path.name}.supplemental-metadata"[:CUT_NAME] + ".json"
            path.with_name(json_name).write_text(json.dumps(record | noise))

    def _save(self, shot: Shot, image: Image.Image, path: Path, quality: int) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path, quality=quality)
        shot.files.append(path)
        return path

    def _copy(self, shot: Shot, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        self._copies.append((source, target))
        shot.files.append(target)

    def _tag(self, path: Path, tags: dict[str, object]) -> None:
        for name, value in tags.items():
            self._exiftool_arguments += [f"-{name}={item}" for item in (value if isinstance(value, list) else [value])]
        if tags:
            self._exiftool_arguments += ["-overwrite_original", str(path), "-execute"]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    @staticmethod
    def _shrunk(image: Image.Image, scale: float) -> Image.Image:
        return image.resize((round(image.width * scale), round(image.height * scale)), Image.LANCZOS)


def _write_pan(source: Path, path: Path, size: tuple[int, int], rate: int, seconds: int = 8) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scene = Image.open(source).convert("RGB").resize((480, 360))
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate, options={"preset": "veryfast"})
        stream.width, stream.height = size
        for number in range(seconds * rate):
            left = 120 * number / (seconds * rate)
            frame = av.VideoFrame.from_image(scene.resize(size, Image.BILINEAR, box=(left, 40, left + 360, 310)))
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
