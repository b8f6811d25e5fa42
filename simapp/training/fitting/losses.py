"""The four metric-learning losses, each on the pairs that a batch allows."""

import torch
from pytorch_metric_learning import distances, losses

from simapp.models import Loss

BEYOND_ANY_COSINE = 2


class BatchLoss(torch.nn.Module):
    """One of the losses, kept from pushing apart pairs that may show the same item. ArcFace has no pairs."""

    def __init__(self, kind: Loss, item_means: torch.Tensor) -> None:
        super().__init__()
        self._kind = kind
        cosine = distances.CosineSimilarity()
        if kind is Loss.ARCFACE:
            item_count, width = item_means.shape
            self.criterion = losses.ArcFaceLoss(item_count, width, margin=20, scale=16)
            self.criterion.W.data = item_means.T.contiguous()  # random centres would first undo the starting point
        elif kind is Loss.TRIPLET:
            self.criterion = losses.TripletMarginLoss(margin=0.3, distance=cosine)
        elif kind is Loss.CONTRASTIVE:
            self.criterion = losses.ContrastiveLoss(pos_margin=0.8, neg_margin=0.2, distance=cosine)
        else:
            self.criterion = losses.NTXentLoss(temperature=0.1)

    def forward(self, vectors: torch.Tensor, items: torch.Tensor, is_negative: torch.Tensor) -> torch.Tensor:
        """Compute a batch's loss. `is_negative` says for each two rows whether they may be pushed apart."""
        if self._kind is Loss.ARCFACE:
            return self.criterion(vectors, items)
        is_positive = (items[:, None] == items).fill_diagonal_(False)
        if self._kind is Loss.TRIPLET:
            return self.criterion(vectors, items, _batch_hard_triplets(vectors, is_positive, is_negative))
        return self.criterion(vectors, items, torch.where(is_positive) + torch.where(is_negative))


def _batch_hard_triplets(
    vectors: torch.Tensor, is_positive: torch.Tensor, is_negative: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Give the anchors, each with its furthest positive and its nearest negative.

    The library's own batch-hard miner would take any other item as a negative.
    """
    cosines = (vectors @ vectors.T).detach()
    (anchors,) = torch.where(is_positive.any(dim=1) & is_negative.any(dim=1))
    positives = cosines.masked_fill(~is_positive, BEYOND_ANY_COSINE).argmin(dim=1)
    negatives = cosines.masked_fill(~is_negative, -BEYOND_ANY_COSINE).argmax(dim=1)
    return anchors, positives[anchors], negatives[anchors]
