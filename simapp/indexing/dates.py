"""The dates stage: read the capture times that files have from their sidecars and names, when first needed."""

from collections.abc import Collection

from simapp.catalog import Catalog
from simapp.companions.companions import Companions
from simapp.companions.dates import time_from_outside
from simapp.jobs.budget import TimeBudget
from simapp.models import File

CHUNK = 1000


def read_dates(catalog: Catalog, budget: TimeBudget) -> None:
    """Read the files that are new, or whose folder's sidecars have changed, until the time budget is spent."""
    unread = catalog.dates.unread()
    if unread:
        budget.progress.begin("Reading dates", len(unread))
    companions = Companions()
    for start in range(0, len(unread), CHUNK):
        if not budget.allows_more():
            return
        files = catalog.files.by_ids(unread[start : start + CHUNK]).values()
        times = {
            file.id: time_from_outside(file.path, file.details.taken, companions.named_sidecars(file.path))
            for file in files
        }
        catalog.dates.store(times)
        budget.progress.advance(len(files))


def capture_times(catalog: Catalog, files: Collection[File]) -> dict[int, str | None]:
    """The best known capture time of each of these files, by id, in ISO 8601."""
    outside = catalog.dates.of_files(file.id for file in files)
    return {file.id: outside.get(file.id, file.details.taken) for file in files}
