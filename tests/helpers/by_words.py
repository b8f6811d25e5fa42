"""Search a library by words, and look for words in its catalog."""

from simapp.search.words import word_matches


def matches(library, text, limit=30, allowed=None, **options):
    """The name of each file that is found, with the text that matched, the best first."""
    found = word_matches(library.services, text, allowed, limit, **options)
    files = library.services.catalog.files.by_ids(match.file_id for match in found)
    return [(files[match.file_id].path.name, match.matched) for match in found]


def found(library, text, **options):
    return [name for name, _ in matches(library, text, **options)]


def is_stored(library, word):
    """Whether any row of the catalog has this word in a text."""
    database = library.services.catalog.database
    tables = database.column("SELECT name FROM sqlite_master WHERE type = 'table'")
    rows = [row for table in tables for row in database.rows(f"SELECT * FROM {table}")]
    return any(word.lower() in value.lower() for row in rows for value in row if isinstance(value, str))
