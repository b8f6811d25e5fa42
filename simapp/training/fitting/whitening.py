"""Within-class whitening, the head's starting point. It shrinks what varies between photos of one item."""

import torch

MAX_DIRECTIONS = 256
# A direction is halved when it holds about this share of the variance within items.
HALVED_AT_SHARE = 0.006
EPSILON = 1e-9


def within_item_whitening(vectors: torch.Tensor, items: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Find the directions in which pictures of one item differ most, as rows, and a gain below 1 for each.

    All other directions stay as they are, and so do other subjects.
    """
    sizes = torch.bincount(items)
    sums = torch.zeros(len(sizes), vectors.shape[1]).index_add(0, items, vectors)
    means = sums / sizes.clamp(min=1)[:, None]
    residuals = (vectors - means[items])[sizes[items] > 1]
    variances, directions = _principal_components(residuals)
    shares = variances / residuals.square().sum().clamp(min=EPSILON)
    return directions, (1 + 3 * shares / HALVED_AT_SHARE) ** -0.5  # at that share, 4 ** -0.5


def _principal_components(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Give the largest sums of squares and their directions, by the decomposition that is cheaper for the shape."""
    if len(rows) < rows.shape[1]:
        _, singular_values, directions = torch.linalg.svd(rows, full_matrices=False)
        return singular_values[:MAX_DIRECTIONS] ** 2, directions[:MAX_DIRECTIONS]
    eigenvalues, eigenvectors = torch.linalg.eigh(rows.T @ rows)
    return eigenvalues[-MAX_DIRECTIONS:].clamp(min=0), eigenvectors[:, -MAX_DIRECTIONS:].T
