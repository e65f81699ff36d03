"""What ``dialogcs`` may use of the adapters, beside ``read``, ``load_corpus``, ``Transcripts`` and ``InputError``.

The names are declared in ``interface.pyi``, and import-linter refuses any other way in. Everything else here can
change without a look at ``dialogcs``.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__package__, __file__)
