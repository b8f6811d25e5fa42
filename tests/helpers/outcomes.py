"""Short forms of what the library answers, for comparing in tests."""

import time
from itertools import combinations

from simapp.labeling.label_files import import_labels
from simapp.labeling.queue import next_questions
from simapp.labeling.review import add_verdict
from simapp.models import Answer, Level


def scan(library, *folders):
    return library.scan(folders, levels=["pixel"])


def until(holds):
    """Wait for something that happens in the background. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + 120
    while not (answer := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return answer


def names(results):
    return [each.path.name for each in results]


def groups(library):
    return sorted(sorted(member.file.path.name for member in group.members) for group in library.dupes())


def plan(library):
    return {removal.file.path: removal.kept.path for removal in library.clean().remove}


def file_at(library, path):
    return library.services.catalog.files.at(path)


def label_by_folder(library, rounds, labeler="script"):
    """Answer the queue from the folder names, and give the questions."""
    asked = []
    for _ in range(rounds):
        for question in next_questions(library.services, Level.INSTANCE, 20, labeler):
            answer = Answer.YES if question.a.path.parent == question.b.path.parent else Answer.NO
            add_verdict(library.services, question.a, question.b, Level.INSTANCE, answer, labeler, question.origin)
            asked.append(question)
    return asked


def label_every_pair(library, folder, items=5):
    paths = [path for number in range(items) for path in sorted((folder / f"item {number}").iterdir())]
    rows = (f"{a},{b},instance,{a.parent == b.parent}" for a, b in combinations(paths, 2))
    import_labels(library.services, "\n".join(["a,b,level,verdict", *rows]).encode())


def on_disk(folder):
    """Every file outside the trash, with what a restore must bring back."""
    paths = (path for path in folder.rglob("*") if path.is_file() and ".simapp-trash" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns, path.stat().st_mode) for path in paths}


def trashed(folder):
    return sorted(path.name for path in folder.glob("**/.simapp-trash/**/*") if path.is_file())
