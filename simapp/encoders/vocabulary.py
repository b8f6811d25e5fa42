"""Tokenise texts and look up their token embeddings, without torch."""

import gzip
import html
import string
from importlib.metadata import distribution
from pathlib import Path

import ftfy
import numpy as np
from safetensors import safe_open
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from simapp.encoders.backbones import CLIP, Backbone
from simapp.encoders.weights import tokenizer_file, weights_file
from simapp.jobs.remote import Report

CLIP_MERGES = 48894  # how many of the byte-pair merges it uses
CLIP_START = 49406
CLIP_END = 49407
CLIP_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+"
SIGLIP_PADDING = 0
SIGLIP_END = 1
WITHOUT_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation, "") | {"_": " "})


class Vocabulary:
    """The tokeniser and the token embeddings of CLIP or SigLIP 2.

    Embeddings are read from the weights file as they are needed: SigLIP 2's table alone is 0.8 GB.
    """

    def __init__(self, backbone: Backbone, on_download: Report) -> None:
        self._is_clip = backbone == CLIP
        tokenizer = _clip_tokenizer() if self._is_clip else Tokenizer.from_file(tokenizer_file(backbone, on_download))
        self._tokenizer = tokenizer.compile()
        weights = safe_open(weights_file(backbone, on_download), "numpy")
        prefix = "" if self._is_clip else "text."
        self._table = weights.get_slice(f"{prefix}token_embedding.weight")
        self._positions = weights.get_tensor(f"{prefix}positional_embedding")

    def embedded(self, text: str) -> np.ndarray:
        """Embed a text's tokens with their positions, as a batch of one. The tower reads its vector from the last."""
        rows = np.concatenate([self._table[token : token + 1] for token in self.tokens(text)])
        return (rows + self._positions[: len(rows)])[None]

    def tokens(self, text: str) -> list[int]:
        """Clean and tokenise a text as the model was trained, and cut it to the model's context length."""
        text = html.unescape(html.unescape(ftfy.fix_text(text))).lower()
        context_length = len(self._positions)
        if self._is_clip:  # its tower is causal, so padding would change nothing
            return [CLIP_START, *self._pieces(text)[: context_length - 2], CLIP_END]
        tokens = [*self._pieces(text.translate(WITHOUT_PUNCTUATION))[: context_length - 1], SIGLIP_END]
        return tokens + [SIGLIP_PADDING] * (context_length - len(tokens))

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(" ".join(text.split()), add_special_tokens=False).ids)


def _clip_tokenizer() -> Tokenizer:
    """Build CLIP's tokeniser from the merges that open_clip ships. Its own tokeniser would import torch."""
    packed = Path(str(distribution("open-clip-torch").locate_file("open_clip/bpe_simple_vocab_16e6.txt.gz")))
    lines = gzip.decompress(packed.read_bytes()).decode().split("\n")[1 : CLIP_MERGES + 1]
    merges = [(first, second) for first, second in map(str.split, lines)]
    # Each byte is a letter: itself if it is printable, and else one of those that follow Latin-1.
    letters = [chr(code) for code in (*range(33, 127), *range(161, 173), *range(174, 324))]
    pieces = [*letters, *(f"{letter}</w>" for letter in letters), *map("".join, merges)]
    numbers = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.BPE(numbers, merges, end_of_word_suffix="</w>", byte_level=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(CLIP_WORDS), "removed", invert=True)
    return tokenizer
