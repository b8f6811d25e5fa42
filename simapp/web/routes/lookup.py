"""Find the records that a request names."""

from simapp.errors import NotFound
from simapp.models import File
from simapp.services import Services


def find_file(services: Services, file_id: int) -> File:
    """Give the library's file with this id, or raise `NotFound`."""
    file = services.catalog.files.by_ids([file_id]).get(file_id)
    if file is None:
        raise NotFound("That file is no longer in the library.")
    return file
