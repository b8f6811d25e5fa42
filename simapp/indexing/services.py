"""The objects that hold state for scanning and indexing one catalog."""

from pathlib import Path

from simapp.catalog import Catalog
from simapp.encoders.client import Encoders
from simapp.indexing.indexes import Indexes
from simapp.indexing.model_registry import ModelRegistry
from simapp.indexing.pictures import Pictures
from simapp.jobs.runner import JobRunner
from simapp.media.decoder_pool import DecoderPool


class IndexingServices:
    """What the functions of this package work on. `simapp.services.Services` adds what the layers above it need.

    Making these is cheap: worker processes start, and indexes load, when they are first used.
    """

    def __init__(self, catalog_folder: Path) -> None:
        self.catalog = Catalog(catalog_folder)
        self.jobs = JobRunner()
        self.decoders = DecoderPool()
        self.encoders = Encoders(catalog_folder / "encoders.log")
        self.pictures = Pictures(self.catalog)
        self.registry = ModelRegistry(self.catalog)
        self.indexes = Indexes(self.catalog, self.registry, self.jobs)

    def close(self) -> None:
        """Stop the worker processes and the background jobs, and close the catalog."""
        self.decoders.interrupt()
        self.encoders.close()
        self.jobs.stop()
        self.catalog.database.close()
