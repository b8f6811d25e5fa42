"""The four losses, each on the pairs that a batch allows."""

import torch
from pytorch_metric_learning import distances, losses

from simapp.models import Loss


class BatchLoss(torch.nn.Module):
    def __init__(self, kind: Loss, item_means: torch.Tensor) -> None:
        super().__init__()
        self._kind = kind
        cosine = distances.CosineSimilarity()
        if kind is Loss.ARCFACE:
            self.measure = losses.ArcFaceLoss(*item_means.shape, margin=20, scale=16)
            self.measure.W.data = item_means.T.contiguous()  # random centres would first undo the starting point
        elif kind is Loss.TRIPLET:
            self.measure = losses.TripletMarginLoss(margin=0.3, distance=cosine)
        elif kind is Loss.CONTRASTIVE:
            self.measure = losses.ContrastiveLoss(pos_margin=0.8, neg_margin=0.2, distance=cosine)
        else:
            self.measure = losses.NTXentLoss(temperature=0.1)

    def forward(self, vectors: torch.Tensor, items: torch.Tensor, negative: torch.Tensor) -> torch.Tensor:
        if self._kind is Loss.ARCFACE:
            return self.measure(vectors, items)
        positive = (items[:, None] == items).fill_diagonal_(False)
        if self._kind is not Loss.TRIPLET:
            return self.measure(vectors, items, (*torch.where(positive), *torch.where(negative)))
        # The library's own batch-hard miner would take any other item as a negative.
        scores = (vectors @ vectors.T).detach()
        anchors = torch.where(positive.any(dim=1) & negative.any(dim=1))[0]
        hardest = scores.masked_fill(~positive, 2).argmin(dim=1), scores.masked_fill(~negative, -2).argmax(dim=1)
        return self.measure(vectors, items, (anchors, hardest[0][anchors], hardest[1][anchors]))
