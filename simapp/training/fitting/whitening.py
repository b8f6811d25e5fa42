"""The head's starting point: turn down the directions in which pictures of one item differ."""

import torch

RANK = 256
# A direction is halved when it holds about this share of the variation within items.
HALVED_AT = 0.006


def within_item_whitening(vectors: torch.Tensor, items: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Give those directions as rows, and a gain for each. All others stay as they are, and so do other subjects."""
    sizes = torch.bincount(items)
    means = torch.zeros(len(sizes), vectors.shape[1]).index_add(0, items, vectors) / sizes.clamp(min=1)[:, None]
    residuals = (vectors - means[items])[sizes[items] > 1]
    if len(residuals) < vectors.shape[1]:
        _, lengths, directions = torch.linalg.svd(residuals, full_matrices=False)
        variances, directions = lengths[:RANK] ** 2, directions[:RANK]
    else:
        variances, columns = torch.linalg.eigh(residuals.T @ residuals)
        variances, directions = variances[-RANK:].clamp(min=0), columns[:, -RANK:].T
    shares = variances / residuals.square().sum().clamp(min=1e-9)
    return directions, (1 + 3 * shares / HALVED_AT) ** -0.5
