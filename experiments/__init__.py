"""Studies, calibrations and benchmarks. Run one from the project's folder: ``python -m experiments.NAME``."""

import os
from pathlib import Path

DATA = Path(os.environ.get("DIALOGCS_DATA", Path(__file__).parents[2] / "shared" / "data"))
OUTPUT = Path(__file__).parent / "output"
