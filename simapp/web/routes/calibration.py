"""Routes that choose a level's threshold from the verdicts."""

from simapp.labeling.calibration import apply_calibration, measure_calibration, reset_calibration, score_shift
from simapp.models import Level
from simapp.web.dependencies import AppServices
from simapp.web.responses import page_router
from simapp.web.schemas.calibration import CalibrationReport, CalibrationTarget

router = page_router()


@router.get("/calibration/{level}")
def suggest_threshold(level: Level, services: AppServices, precision: float | None = None) -> CalibrationReport:
    """Find the threshold that reaches a precision, without using it yet."""
    return CalibrationReport.model_validate(measure_calibration(services, level, precision))


@router.post("/calibration/{level}")
def calibrate_threshold(level: Level, target: CalibrationTarget, services: AppServices) -> CalibrationReport:
    """Use the threshold that reaches a precision from now on."""
    return CalibrationReport.model_validate(apply_calibration(services, level, target.precision))


@router.delete("/calibration/{level}")
def reset_threshold(level: Level, services: AppServices) -> None:
    """Go back to a level's default threshold."""
    reset_calibration(services, level)


@router.get("/shifts")
def list_score_shifts(services: AppServices) -> dict[Level, str | None]:
    """Give a warning for each level whose scores have moved since it was calibrated."""
    return {level: score_shift(services, level) for level in Level}
