"""Short forms of what the library answers, for comparing in tests."""


def scan(library, *folders):
    return library.scan(folders, levels=["pixel"])


def groups(library):
    return sorted(sorted(member.file.path.name for member in group.members) for group in library.dupes())


def plan(library):
    return {removal.file.path: removal.kept.path for removal in library.clean().remove}


def file_at(library, path):
    return library.catalog.files.at(path)


def on_disk(folder):
    """Every file outside the trash, with what a restore must bring back."""
    paths = (path for path in folder.rglob("*") if path.is_file() and ".simapp-trash" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns, path.stat().st_mode) for path in paths}


def trashed(folder):
    return sorted(path.name for path in folder.glob("**/.simapp-trash/**/*") if path.is_file())
