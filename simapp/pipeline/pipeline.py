"""Take folders in: scan them, run the stages that derive data from their pictures, and get ready to search."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from simapp.catalog import Catalog
from simapp.dedup.copy_groups import CopyGroups
from simapp.encoders.backbones import Backbone
from simapp.encoders.client import Encoders
from simapp.errors import ModelsUnavailable
from simapp.indexing.embed import FeatureMaker
from simapp.indexing.folders import Folders
from simapp.indexing.indexes import Indexes
from simapp.indexing.on_ray import connected, read_on_ray
from simapp.indexing.pictures import Pictures
from simapp.indexing.quality import Traits
from simapp.indexing.rereading import reread_outdated
from simapp.indexing.scan import Scanner, ScanReport
from simapp.indexing.semantic_model import Semantics
from simapp.jobs.budget import TimeBudget
from simapp.jobs.locks import job_lock
from simapp.jobs.progress import Progress
from simapp.media.decoder_pool import DecoderPool
from simapp.models import Level
from simapp.pipeline.stages import Stage, StageName, run_stages


class Intake:
    def __init__(
        self,
        catalog: Catalog,
        scanner: Scanner,
        features: FeatureMaker,
        encoders: Encoders,
        indexes: Indexes,
        semantics: Semantics,
        decoders: DecoderPool,
        copy_groups: CopyGroups,
        traits: Traits,
    ) -> None:
        self._catalog = catalog
        self._scanner = scanner
        self._features = features
        self._encoders = encoders
        self._indexes = indexes
        self._semantics = semantics
        self._decoders = decoders
        self._copy_groups = copy_groups
        self._traits = traits

    def run(self, progress: Progress, *only: StageName) -> None:
        """Make what these stages lack, apart from embeddings: `refresh` and `complete` make those."""
        run_stages(self._stages([], ScanReport()), progress, only)

    def complete(self, progress: Progress, on_encoded: Callable[[str | None], object]) -> None:
        """Make all that any stage lacks. After the embeddings, `on_encoded` hears of any fault of the models."""
        report = ScanReport()
        for stage in self._stages(list(Level), report):
            run_stages([stage], progress)
            if stage.name is StageName.EMBEDDINGS:
                on_encoded(report.models_problem)

    def refresh(self, tops: list[Path], levels: list[Level], progress: Progress) -> ScanReport:
        """Scan those of these folders that are in the library."""
        with job_lock(self._catalog.folder, "scan", progress):
            Folders(self._catalog).notice_drives()
            tops = [top for top in tops if self._catalog.files.folder_of(top)]
            # The models take time to start, which the pixel pass can overlap.
            start_models = self._encoders.remote.start if set(levels) - {Level.PIXEL} else lambda: None
            self.run(progress, StageName.DETAILS)  # first, so that the scan reports what proves damaged
            report = self._scanner.scan(tops, progress, on_new=start_models)
        run_stages(self._stages(levels, report), progress, [StageName.EMBEDDINGS])
        return report

    def refresh_on_ray(self, address: str, tops: list[Path], levels: list[Level], progress: Progress) -> ScanReport:
        backbones = self._backbones(levels)
        progress.begin("Connecting to Ray")
        with connected(address) as cluster, job_lock(self._catalog.folder, "scan", progress):
            Folders(self._catalog).notice_drives()
            read = partial(read_on_ray, cluster, backbones, Pictures(self._catalog))
            return self._scanner.scan(tops, progress, lambda: None, read, again=self._features.unencoded(backbones))

    def warm_up(self, progress: Progress) -> None:
        """Load the indexes and the models ahead of the first query."""
        levels = [level for level in (Level.SEMANTIC, Level.INSTANCE) if self._indexes.ready(level)]
        for level in levels:
            self._indexes.of_vectors(self._indexes.head(level), progress)
        self._indexes.of_hashes()
        with suppress(ModelsUnavailable):
            if levels:
                self._features.load(self._backbones(levels), progress)
            if Level.SEMANTIC in levels:
                self._encoders.encode_words(self._indexes.head(Level.SEMANTIC).backbones[0], ["a photo"])
        self._catalog.columns.details()

    def _stages(self, levels: list[Level], report: ScanReport) -> list[Stage]:
        """Every stage, the cheap level first, with embeddings for these levels."""
        catalog, copy_groups, traits = self._catalog, self._copy_groups, self._traits
        return [
            Stage(
                StageName.DETAILS,
                missing=lambda: len(catalog.contents.outdated()),
                run=partial(reread_outdated, catalog, self._decoders),
            ),
            Stage(StageName.COPIES, missing=copy_groups.count_pending, run=copy_groups.catch_up),
            Stage(
                StageName.EMBEDDINGS,
                missing=partial(self._count_unencoded, levels),
                run=partial(self._encode, levels, report),
            ),
            Stage(
                StageName.QUALITY,
                missing=lambda: len(traits.unmeasured()),
                run=lambda progress: traits.measure_all(TimeBudget.within(None, progress)),
            ),
            Stage(StageName.CROPS, missing=copy_groups.count_pending, run=copy_groups.catch_up),
        ]

    def _count_unencoded(self, levels: list[Level]) -> int:
        """A switch of the semantic model counts as work even when every picture has its embedding."""
        encoded = [level for level in levels if level is not Level.PIXEL]
        lacking = sum(self._indexes.ready(Level.PIXEL) - self._indexes.ready(level) for level in encoded)
        is_switching = Level.SEMANTIC in levels and self._semantics.wanted is not self._semantics.active
        return lacking + is_switching

    def _encode(self, levels: list[Level], report: ScanReport, progress: Progress) -> None:
        try:
            with job_lock(self._catalog.folder, "encoding", progress):
                self._features.encode_missing(self._backbones(levels), progress)
            if Level.SEMANTIC in levels:
                self._semantics.finish_switch(progress)
        except ModelsUnavailable as error:
            report.models_problem = str(error)

    def _backbones(self, levels: list[Level]) -> list[Backbone]:
        heads = [self._indexes.head(level) for level in levels if level is not Level.PIXEL]
        return list(dict.fromkeys(backbone for head in heads for backbone in head.backbones))
