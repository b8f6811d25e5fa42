"""Clean a generated archive with `clean --merge`, and check with ExifTool that no fact is lost. Then import it."""

import json
import random
import subprocess
from pathlib import Path

from common import images_in, parser, report, scratch, simapp
from make_archive import Archive, Shot

VIDEOS = 10
TAGS = "Subject Keywords Description Caption-Abstract Rating PersonInImage DateTimeOriginal GPSLatitude GPSLongitude"


def facts_on_disk(top: Path) -> dict[Path, set[tuple[str, str]]]:
    """What ExifTool and the JSON files that are left say, by the path of the picture or video."""
    command = ["exiftool", "-json", "-n", "-r", "-ext", "jpg", "-ext", "xmp", *(f"-{tag}" for tag in TAGS.split()), top]
    found: dict[Path, set[tuple[str, str]]] = {}
    for tags in json.loads(subprocess.run(command, capture_output=True).stdout):
        facts = found.setdefault(Path(tags.pop("SourceFile").removesuffix(".xmp")), set())
        kinds = {"Subject": "keyword", "Keywords": "keyword", "PersonInImage": "person", "Rating": "rating"}
        for tag, kind in (kinds | {"Description": "caption", "Caption-Abstract": "caption"}).items():
            value = tags.get(tag, [])
            facts |= {(kind, str(item)) for item in (value if isinstance(value, list) else [value])}
        if "GPSLatitude" in tags:
            facts.add(("place", f"{tags['GPSLatitude']:.3f} {tags['GPSLongitude']:.3f}"))
        facts.add(("time", tags.get("DateTimeOriginal", "")[17:19]))
    for path in top.glob("Takeout/**/*.json"):
        record = json.loads(path.read_text())
        facts = found.setdefault(path.with_name(record["title"]), set())
        if "photoTakenTime" in record:
            facts |= {("time", f"{int(record['photoTakenTime']['timestamp']) % 60:02}"), ("keyword", path.parent.name)}
            facts |= {("caption", record["description"]), ("rating", "5" if record.get("favorited") else "0")}
            facts |= {("person", person["name"]) for person in record.get("people", [])}
        if place := record.get("geoData"):
            facts.add(("place", f"{place['latitude']:.3f} {place['longitude']:.3f}"))
    return found


def lost_facts(shots: list[Shot], top: Path) -> int:
    """Count the facts that no remaining file holds. Of a shot's ratings only the highest counts."""
    found = facts_on_disk(top)
    lost = 0
    for shot in shots:
        held = set().union(*(found.get(path, set()) for path in shot.files if path.exists()))
        ratings = sorted(fact for fact in shot.facts if fact[0] == "rating")
        lost += len(shot.facts - set(ratings[:-1]) - held)
    return lost


def contents(top: Path) -> dict[Path, bytes]:
    """Every file outside the trash."""
    return {path: path.read_bytes() for path in top.rglob("*") if path.is_file() and ".simapp-trash" not in path.parts}


def report_cleared(what: str, shots: list[Shot], plan: dict[str, list[dict[str, str]]]) -> None:
    """Report the share of the redundant files and of their bytes that a plan removes."""
    going = {Path(row["path"]) for row in plan["remove"]}
    redundant = [path for shot in shots for path in sorted(shot.files, key=lambda path: path in going)[1:]]
    sizes = {path: path.stat().st_size for path in redundant}
    cleared = [path for path in redundant if path in going]
    share_of_bytes = sum(sizes[path] for path in cleared) / sum(sizes.values())
    files = f"{len(cleared)} of {len(redundant)} files ({len(cleared) / len(redundant):.1%})"
    report(what, f"{files}, {share_of_bytes:.1%} of the bytes")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--keep", type=Path, help="only build the archive, in this folder")
    arguments = options.parse_args()
    photos = images_in(arguments.data / "photos")
    random.Random(arguments.seed).shuffle(photos)
    with scratch() as work:
        top, catalog = arguments.keep or work / "archive", work / "catalog"
        archive = Archive(top, arguments.seed)
        for source in photos[:VIDEOS]:
            archive.add_video(source)
        for source in photos[VIDEOS:]:
            archive.add_photo(source)
        archive.finish()
        if arguments.keep:
            raise SystemExit
        shots = archive.shots
        before = contents(top)
        report(
            "facts, and those that the check misses before the clean-up",
            (sum(len(shot.facts) for shot in shots), lost_facts(shots, top)),
        )

        imported = simapp(work / "other catalog", "import", top, "--into", work / "imported", "--apply")
        report(f"import of {len(before)} files", f"{len(imported.json['copy'])} copied in {imported.seconds:.1f} s")
        report("scan, seconds", simapp(catalog, "scan", "--level", "pixel", top).seconds)
        report_cleared("cleared without a merge", shots, simapp(catalog, "clean").json)
        preview = simapp(catalog, "clean", "--merge")
        report_cleared("cleared with a merge", shots, preview.json)
        report_cleared(
            "the same, of the shots without a conflict", [shot for shot in shots if not shot.has_conflict], preview.json
        )
        report(
            "conflicts planted and reported", (sum(shot.has_conflict for shot in shots), len(preview.json["conflicts"]))
        )
        members = [member for group in simapp(catalog, "dupes").json["groups"] for member in group["members"]]
        likely = {Path(member["path"]) for member in members if member["relation"] == "likely"}
        again = {shot.encoded_again for shot in shots if shot.encoded_again}
        report("videos that were encoded again, shown as likely", f"{len(again & likely)} of {len(again)}")

        applied = simapp(catalog, "clean", "--merge", "--apply")
        report("preview and merge, seconds", f"{preview.seconds:.1f} and {applied.seconds:.1f}")
        simapp(catalog, "undo")
        report("undo restores every byte", contents(top) == before)
        simapp(catalog, "clean", "--merge", "--apply")
        emptied = simapp(catalog, "trash", "empty", "--yes")
        report("emptying the trash", f"{len(emptied.json['refused'])} held back, {emptied.seconds:.1f} s")
        report("shots with no file left", sum(not any(path.exists() for path in shot.files) for shot in shots))
        report("facts lost", lost_facts(shots, top))
