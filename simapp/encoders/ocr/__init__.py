"""Optical character recognition (OCR) with RapidOCR, in worker processes."""

# Raise this with any change to the models, or to how a picture is given to them. Every picture is then read again.
OCR_VERSION = 1
