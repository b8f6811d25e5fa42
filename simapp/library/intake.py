"""Take folders in, the cheap level first: read the pixels, encode, and get ready to search."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from simapp.catalog import Catalog
from simapp.encoders.backbones import Backbone
from simapp.encoders.client import Encoders
from simapp.errors import ModelsUnavailable
from simapp.library.encode import FeatureMaker
from simapp.library.folders import Folders
from simapp.library.indexes import Indexes
from simapp.library.locks import taking_turn
from simapp.library.on_ray import connected, read_on_ray
from simapp.library.pictures import Pictures
from simapp.library.progress import Progress
from simapp.library.scan import Scanner, ScanReport
from simapp.library.semantics import Semantics
from simapp.records import Level


class Intake:
    def __init__(
        self,
        catalog: Catalog,
        scanner: Scanner,
        features: FeatureMaker,
        encoders: Encoders,
        indexes: Indexes,
        semantics: Semantics,
    ) -> None:
        self._catalog = catalog
        self._scanner = scanner
        self._features = features
        self._encoders = encoders
        self._indexes = indexes
        self._semantics = semantics

    def refresh(self, tops: list[Path], levels: list[Level], progress: Progress) -> ScanReport:
        """Scan those of these folders that are in the library."""
        with taking_turn(self._catalog.folder, "scan", progress):
            Folders(self._catalog).notice_drives()
            tops = [top for top in tops if self._catalog.files.folder_of(top)]
            # The models take time to start, which the pixel pass can overlap.
            start_models = self._encoders.remote.start if set(levels) - {Level.PIXEL} else lambda: None
            report = self._scanner.scan(tops, progress, on_new=start_models)
        report.models_problem = self.encode(levels, progress)
        return report

    def refresh_on_ray(self, address: str, tops: list[Path], levels: list[Level], progress: Progress) -> ScanReport:
        backbones = self._backbones(levels)
        progress.begin("Connecting to Ray")
        with connected(address) as cluster, taking_turn(self._catalog.folder, "scan", progress):
            Folders(self._catalog).notice_drives()
            read = partial(read_on_ray, cluster, backbones, Pictures(self._catalog))
            return self._scanner.scan(tops, progress, lambda: None, read, again=self._features.unencoded(backbones))

    def encode(self, levels: list[Level], progress: Progress) -> str | None:
        """Store the features that these levels lack. Give the reason if the models cannot run."""
        if backbones := self._backbones(levels):
            try:
                with taking_turn(self._catalog.folder, "encoding", progress):
                    self._features.encode_missing(backbones, progress)
                if Level.SEMANTIC in levels:
                    self._semantics.finish_switch(progress)
            except ModelsUnavailable as error:
                return str(error)
        return None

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
        self._catalog.census.details()

    def _backbones(self, levels: list[Level]) -> list[Backbone]:
        heads = [self._indexes.head(level) for level in levels if level is not Level.PIXEL]
        return list(dict.fromkeys(backbone for head in heads for backbone in head.backbones))
