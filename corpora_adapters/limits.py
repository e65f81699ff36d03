"""Sizes past which input is refused. All lie well above what real corpora hold."""

__all__ = ["MAX_FILE_BYTES", "MAX_LINE_CHARACTERS", "MAX_UNPACKED_BYTES", "MAX_XML_DEPTH", "MAX_ZIP_MEMBERS"]

MAX_FILE_BYTES = 2 * 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_ZIP_MEMBERS = 500_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_XML_DEPTH = 100
