"""The commands, their options, and what they print with --json when no model is at hand."""

import json
import re
import shutil

import pytest
from command_line import as_text, portable, simapp, transcript, working_in
from photos import copy, pattern, photo, save, scaled, write
from PIL import Image, ImageOps
from sessions import MODEL_SESSION, PIXEL_SESSION, run_with_json, words

# These start the app, and print no JSON. test_serving.py runs them.
SERVING_COMMANDS = {"open", "demo"}
LABELS = """a,b,level,verdict,labeler
photos/cat.jpg,photos/coffee.jpg,pixel,yes,cy
photos/rocket.jpg,photos/red.png,pixel,,
"""


def make_files(root):
    photos = root / "photos"
    for name in ("cat", "coffee", "rocket"):
        save(photo(name), photos / f"{name}.jpg")
    save(scaled(photo("cat"), 0.8), photos / "cat-small.jpg")
    save(ImageOps.mirror(photo("cat")), photos / "cat-mirrored.jpg", quality=85)
    copy(photos / "coffee.jpg", photos / "backup" / "coffee.jpg")
    write(photos / "backup" / "coffee.xmp", b"<x:xmpmeta xmlns:x='adobe:ns:meta/'/>")
    copy(photos / "backup" / "coffee.xmp", photos / "coffee.xmp")
    save(Image.new("RGB", (400, 300), "red"), photos / "red.png")
    save(pattern(1, (400, 300)).point(lambda value: value // 12), photos / "dark.png")
    save(pattern(2, (48, 48)), photos / "tiny.png")
    write(photos / "empty.jpg", b"")
    copy(photos / "rocket.jpg", root / "incoming" / "known.jpg")
    save(photo("astronaut"), root / "incoming" / "new.jpg")
    write(root / "incoming" / "empty.jpg", b"")
    write(root / "pictures.jsonl", b'{"image": "photos/coffee.jpg"}\n{"image": "gone.jpg"}\n')
    write(root / "labels.csv", LABELS.replace("photos", str(photos)).encode())


@pytest.fixture(scope="module")
def pixel_session(tmp_path_factory):
    root, finished = tmp_path_factory.mktemp("pixel session").resolve(), {}
    make_files(root)
    with working_in(root), pytest.MonkeyPatch.context() as patches:
        patches.setenv("HF_HUB_CACHE", str(root / "no models"))
        patches.setenv("HF_HUB_OFFLINE", "1")
        for line in PIXEL_SESSION:
            if line.startswith("relocate"):
                shutil.move(root / "photos", root / "moved")
            # The doctor asks huggingface_hub, which reads the environment only on import.
            finished[line] = run_with_json(line, new_process=line == "doctor")
    return root, finished


@pytest.mark.parametrize("line", PIXEL_SESSION)
def test_json(pixel_session, line, snapshot):
    root, finished = pixel_session
    assert transcript(finished[line], root) == snapshot


def test_exported_labels(pixel_session, snapshot):
    root, _ = pixel_session
    exported = [json.loads(line) for line in (root / "exported.jsonl").read_text("utf-8").splitlines()]
    digests_hidden = re.sub("[0-9a-f]{64}", "<sha256>", as_text(portable(exported, root)))
    assert digests_hidden == snapshot


def help_rows(text):
    """The rows of a help text's panels, each with its panel's title. A row's further lines are indented."""
    for title, panel in re.findall(r"─ (\w[^─]*) ─.*\n((?:│.*\n)*)", text):
        for row in re.split(r"\n(?= [*\w]| +--?[a-z])", panel.replace("│", "")):
            yield title, re.split(r"\s{2,}", row.strip("* \n"))


def described(cells):
    """An option without its explanation: its spellings, the kind of value, and the default."""
    kept = [cell for cell in cells if re.fullmatch(r"-\S+|<.*|[A-Z,]+( \[.*\])?", cell) and cell != "<bool>"]
    return " ".join([*kept, *re.findall(r"\[(?:default: .*?|required)\]", " ".join(cells))])


def walk_help(command=""):
    text = re.sub(r"\x1b\[[\d;]*m", "", simapp(f"{command} --help").stdout)
    usage = re.search(r"Usage: (.*)", text)[1].strip()
    inner = [cells[0] for title, cells in help_rows(text) if title == "Commands"]
    options = [described(cells) for _, cells in help_rows(text) if cells[0].startswith("-")]
    yield command, bool(inner), [usage, *sorted(options)]
    for name in inner:
        yield from walk_help(f"{command} {name}".strip())


@pytest.fixture(scope="module")
def commands():
    """Each command's name, whether it is a group, and its usage and options, as --help shows them."""
    return sorted(walk_help())


def test_commands_and_options(commands, snapshot):
    assert "\n".join("\n    ".join(lines) for _, _, lines in commands) == snapshot


def test_every_command_has_a_snapshot(commands):
    lines = [words(line) for line in PIXEL_SESSION + MODEL_SESSION]
    covered = {" ".join(line[:length]) for line in lines for length in (1, 2)}
    assert {name for name, is_group, _ in commands if not is_group} - covered == SERVING_COMMANDS
