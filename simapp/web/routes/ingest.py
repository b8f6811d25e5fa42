"""Routes that check dropped files against the library, one picture at a time, and write the report."""

import shutil
import tempfile
from pathlib import Path, PureWindowsPath

from fastapi import UploadFile

from simapp.companions.by_name import companions_by_name
from simapp.errors import SimappError
from simapp.ingest.check import check_notes, check_upload
from simapp.ingest.findings import Finding, Status, findings_as_csv
from simapp.queries.query import Query
from simapp.services import Services
from simapp.web.dependencies import BINARY_BODY, AppServices, UploadedPicture, decode_upload
from simapp.web.responses import CsvResponse, page_router
from simapp.web.schemas.common import LibraryFile, PictureInfo, picture_fields
from simapp.web.schemas.ingest import CheckResult, CheckRow, CheckRows, DroppedPaths

router = page_router("/check")


@router.post("/companions")
def match_companions(dropped: DroppedPaths) -> list[tuple[str, list[str]]]:
    """Say which of the dropped files are to be sent along with which picture."""
    return list(companions_by_name(dropped.paths).items())


@router.post("", openapi_extra=BINARY_BODY)
def check_picture(
    query: UploadedPicture, services: AppServices, name: str = "", modified: int | None = None
) -> CheckResult:
    """Say whether the library has a dropped picture. Nothing of it is kept."""
    finding = check_upload(services, query, name, modified)
    return _check_result(services, finding, query, name)


@router.post("/with-companions")
def check_picture_with_companions(
    picture: UploadFile, companions: list[UploadFile], services: AppServices, name: str, modified: int
) -> CheckResult:
    """Say whether the library has a dropped picture and all that its companions hold.

    The companions lie in a temporary folder for as long as they are compared with the library's.
    """
    query = decode_upload(services, picture.file.read())
    with tempfile.TemporaryDirectory(prefix="simapp-check-") as folder:
        saved = [_save_companion(upload, Path(folder, str(number))) for number, upload in enumerate(companions)]
        finding = check_upload(services, query, name, modified, saved)
        return _check_result(services, finding, query, name)


@router.post("/report", response_class=CsvResponse)
def export_check_report(report: CheckRows) -> CsvResponse:
    """Write the rows that the page has gathered as CSV."""
    return CsvResponse(findings_as_csv(dict(row) for row in report.rows))


def _save_companion(upload: UploadFile, folder: Path) -> Path:
    path = folder / PureWindowsPath(upload.filename or "").name  # without any folders, in either notation
    try:
        folder.mkdir()
        with path.open("xb") as file:
            shutil.copyfileobj(upload.file, file)
    except (OSError, ValueError) as error:
        raise SimappError(f"Its companion {path.name} cannot be checked ({error}).") from error
    return path


def _check_result(services: Services, finding: Finding, query: Query, name: str) -> CheckResult:
    return CheckResult(
        row=CheckRow.model_validate(finding.row(name)),
        is_new=finding.status in (Status.NEW, Status.SUBJECT),
        picture=PictureInfo(**picture_fields(query.sha256, query.details)),
        thumbnail=services.pictures.inline(query.thumbnail),
        match=LibraryFile.of(finding.match) if finding.match else None,
        notes=check_notes(services),
    )
