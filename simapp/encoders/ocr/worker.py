"""The worker process that reads the text in pictures. `OcrPool` starts it."""

import math
from importlib.resources import files

import numpy as np
import onnxruntime
from PIL import Image, ImageDraw
from rapidocr import RapidOCR

from simapp.errors import Unreadable
from simapp.jobs.remote import serve
from simapp.media.decode import decode_pixels
from simapp.media.verified_file import VerifiedFile, VideoFile

# These come with the package. Named by their paths, they are never downloaded.
MODEL_FILES = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
# Sizes are areas, so that a long screenshot keeps its letters. Text is first looked for in a picture this small.
PREVIEW_PIXELS = 300_000
MAX_PREVIEW_LINES = 6
MIN_READING_PIXELS = 500_000
MAX_READING_PIXELS = 3_000_000
MAX_ENLARGEMENT = 2
# The detector takes no shorter side than the first, and shrinks a picture with a longer side than the second.
MIN_SIDE = 32
MAX_SIDE = 16_000
MIN_SCORE = 0.5  # RapidOCR's own default
# A line of one character is usually an icon or a texture.
MIN_LINE_CHARACTERS = 2


class TextReader:
    """Finds the lines of text in a picture, turns them upright and recognises them, all on one thread."""

    def __init__(self) -> None:
        onnxruntime.disable_telemetry_events()
        models = files("rapidocr") / "models"
        settings = {
            "Global.log_level": "error",
            "Global.use_preprocess_img": False,
            "Det.limit_type": "max",
            "Det.limit_side_len": MAX_SIDE,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
        paths = {f"{part}.model_path": str(models / name) for part, name in MODEL_FILES.items()}
        self._engine = RapidOCR(params=settings | paths)
        self._load_models()

    def read(self, source: VerifiedFile | VideoFile, size: tuple[int, int]) -> str:
        """The lines of text in a picture of this size. Raises `Unreadable` if no file holds the picture now."""
        data = source.read()
        pixels = size[0] * size[1]
        preview_scale = min(1, math.sqrt(PREVIEW_PIXELS / pixels))
        reading_pixels = min(max(pixels, MIN_READING_PIXELS), MAX_READING_PIXELS)
        reading_scale = min(MAX_ENLARGEMENT, math.sqrt(reading_pixels / pixels))
        try:
            preview = _decoded(data, size, preview_scale)
            boxes = self._detect(preview)
            # The detector takes many a texture for text. Recognising a few boxes costs less than a full reading.
            if len(boxes) <= MAX_PREVIEW_LINES and not self._recognise(preview, boxes):
                return ""
            image = _decoded(data, size, reading_scale)
        except Unreadable:  # these bytes would fail again
            return ""
        # At full size, the detector can miss a lone line in a large blank area.
        lines = self._recognise(image, self._detect(image)) or self._recognise(image, boxes)
        return "\n".join(lines)

    def _detect(self, image: Image.Image) -> np.ndarray:
        """The four corners of each line of text, from the top down, as shares of the width and the height."""
        found = self._engine(image, use_det=True, use_cls=False, use_rec=False)
        return np.zeros((0, 4, 2)) if found.boxes is None else found.boxes / image.size

    def _recognise(self, image: Image.Image, boxes: np.ndarray) -> list[str]:
        """The text in those boxes that can be read with some confidence."""
        if not len(boxes):
            return []
        crops = self._engine.crop_text_regions(self._engine.load_img(image), (boxes * image.size).astype(np.float32))
        upright, _ = self._engine.cls_and_rotate(crops)
        result = self._engine.recognize_txt(upright)
        lines = [text.strip() for text, score in zip(result.txts, result.scores, strict=True) if score >= MIN_SCORE]
        return [line for line in lines if len(line) >= MIN_LINE_CHARACTERS]

    def _load_models(self) -> None:
        """RapidOCR loads each model at its first use. A broken one must stop the process, and not pass for no text."""
        sample = Image.new("RGB", (160, 64), "white")
        ImageDraw.Draw(sample).text((16, 16), "Sample", fill="black", font_size=32)
        if not self._recognise(sample, self._detect(sample)):
            raise RuntimeError("RapidOCR reads nothing in a line of plain text")


def _decoded(data: bytes, size: tuple[int, int], scale: float) -> Image.Image:
    width, height = (max(MIN_SIDE, round(side * scale)) for side in size)
    image = decode_pixels(data, max(width, height), min(width, height))
    return image.resize((width, height), Image.Resampling.BICUBIC)


if __name__ == "__main__":
    serve(lambda _: TextReader())
