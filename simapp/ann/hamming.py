"""Match two small sets of binary descriptors by brute force."""

import faiss
import numpy as np


def two_nearest(queries: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the Hamming distances to its two nearest codes, and the rows of those."""
    return faiss.knn_hamming(np.ascontiguousarray(queries), np.ascontiguousarray(codes), 2)
