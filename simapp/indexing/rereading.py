"""Read again the pictures whose stored details come from an earlier release, which recorded less about them."""

from contextlib import closing

from simapp.catalog import Catalog
from simapp.errors import Unreadable
from simapp.fs.moves import has_content
from simapp.jobs.parallel import parallel_map
from simapp.jobs.progress import Progress
from simapp.media.decoder_pool import DecoderPool
from simapp.models import Skipped


def reread_outdated(catalog: Catalog, decoders: DecoderPool, progress: Progress) -> None:
    """Refresh the details of every outdated content. One that now proves damaged moves to the skipped files."""

    def reread(content_id: int) -> None:
        expected = catalog.contents.get(content_id).sha256
        for path in catalog.files.paths_of(content_id):
            try:
                sha256, decoded = decoders.decode(path)
            except Unreadable as error:
                if has_content(path, expected):
                    catalog.files.forget([path])
                    catalog.files.replace_skipped(path, [Skipped(path, str(error))])
                continue
            if decoded and sha256 == expected:
                fingerprint, _ = decoded
                catalog.contents.add(sha256, fingerprint)
                return

    outdated = catalog.contents.outdated()
    progress.begin("Reading pictures again, once after an upgrade", len(outdated))
    with closing(parallel_map(reread, outdated, interrupt=decoders.interrupt)) as finished:
        for _ in finished:
            progress.advance()
    decoders.close_idle()
