"""The models for looking at pictures and comparing them."""

from typing import Literal

from pydantic import BaseModel, Field

from simapp.web.schemas.common import ProofSummary

PictureSize = Literal["thumbnail", "preview", "full"]


class PairAlignment(BaseModel):
    """How picture b relates to picture a, and how to lay one on the other."""

    proof: ProofSummary
    transform: list[float] = Field(
        description="The affine map from a to b as two rows of three, with each picture's sides scaled to 1."
    )
