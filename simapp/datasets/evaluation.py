"""Measure a level's search on a labelled folder. The ranking is the one that a search of the library gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from simapp.datasets.folders import LabelledFolder, LabelledPicture, read_labelled_folder
from simapp.datasets.metrics import mean_metrics, query_metrics
from simapp.errors import UsageError
from simapp.indexing.adaptation import head_for_data_set
from simapp.indexing.gallery import FolderGallery
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.models import Level, PathLike, Skipped
from simapp.search.request import SearchRequest
from simapp.search.retrievers import level_retriever
from simapp.search.retrievers.base import LevelRetriever, with_query_first
from simapp.services import Services


@dataclass(frozen=True)
class Evaluation:
    """The mean of each metric, and how many queries and gallery pictures it rests on."""

    metrics: dict[str, float]
    queries: int
    pictures: int
    skipped: list[Skipped]


def evaluate_search(
    services: Services, folders: PathLike, queries: PathLike | None, level: Level, ks: Iterable[int], progress: Progress
) -> Evaluation:
    """Search `folders` with each picture of `queries`, or else with each of its own, and measure the results.

    No file is ever its own result. Unlike in the library, a copy is a result of its own, since copies are what the
    pixel level has to find, and no verdict hides a result, since that would give the answer away.
    """
    folder = read_labelled_folder(services, folders, progress)
    query_folder = folder
    skipped = folder.skipped
    if queries:
        query_folder = read_labelled_folder(services, queries, progress)
        skipped = skipped + query_folder.skipped
    search = _FolderSearch(level_retriever(services, level), folder)
    answerable = [picture for picture in query_folder.pictures if search.has_answer(picture)]
    if not answerable:
        raise UsageError("No query has a right answer: the subfolders must match by name, and hold another picture.")
    search.retriever.prepare(folder.content_ids + query_folder.content_ids, progress)
    if level is Level.INSTANCE:
        search.retriever = level_retriever(services, level, head_for_data_set(services, folder.content_ids))

    progress.begin("Searching", len(answerable))
    ks = list(ks)
    metrics = []
    with single_threaded_blas():
        for relevant in parallel_map(search.relevance, answerable):
            metrics.append(query_metrics(relevant[None], ks))
            progress.advance()
    return Evaluation(mean_metrics(metrics), len(answerable), len(folder.pictures), skipped)


class _FolderSearch:
    """Searches a labelled folder, and judges the results by their subfolders."""

    def __init__(self, retriever: LevelRetriever, folder: LabelledFolder) -> None:
        self.retriever = retriever
        self._gallery = FolderGallery(retriever.services.catalog, retriever.services.indexes, folder.content_ids)
        self._item_sizes = Counter(picture.item for picture in folder.pictures)
        self._by_path = {picture.path: picture for picture in folder.pictures}
        self._by_content: dict[int, list[LabelledPicture]] = defaultdict(list)
        for picture in folder.pictures:
            self._by_content[picture.content_id].append(picture)

    def has_answer(self, query: LabelledPicture) -> bool:
        """Say whether the folder has another file of the query's item."""
        others = self._item_sizes[query.item]
        itself = self._by_path.get(query.path)
        if itself is not None and itself.item == query.item:
            others -= 1
        return others > 0

    def relevance(self, query: LabelledPicture) -> np.ndarray:
        """Rank all the folder's other files, and say for each rank whether it holds the query's item."""
        picture = self.retriever.services.queries.from_content(query.content_id)
        encoded = self.retriever.encode(SearchRequest(self.retriever.level, [(picture, 1)]))
        hits = self.retriever.rank(encoded, self._gallery, len(self._by_content), TimeBudget.within(None))
        itself = self._by_path.get(query.path)
        relevant = []
        for content_id, _ in with_query_first(hits, query.content_id):
            for result in self._by_content.get(content_id, ()):
                if result is not itself:
                    relevant.append(result.item == query.item)
        return np.array(relevant, bool)
