"""Code-choice accommodation, latency and language mixing in bilingual conversation."""

import lazy_loader

__version__ = "0.3.0"

# The public names are listed in __init__.pyi. Each is imported on first use, so only ConvoKit's users wait for it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
