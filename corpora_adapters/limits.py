"""Sizes past which input is refused. All lie well above what real corpora hold."""

MAX_FILE_BYTES = 2 * 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_DOCUMENT_BYTES = 256 * 2**20  # The XML of a Word document.
MAX_ZIP_MEMBERS = 500_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_XML_DEPTH = 100
MAX_TIERS = 500
MAX_COLUMNS = 16_384  # As many as a spreadsheet has.
MAX_JSON_FIELDS = 1000
MAX_SHEET_CELLS = 50_000_000
MAX_EMPTY_CELLS = 2_000_000
MAX_PARQUET_ROWS = 100_000_000
