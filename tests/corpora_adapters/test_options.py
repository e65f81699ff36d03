from dataclasses import fields

import pytest

from corpora_adapters import InputError
from corpora_adapters.options import ReadOptions, listing_options
from dialogcs.cli.read_flags import ReadFlags

NAMES = [option.name for option in fields(ReadOptions)]


def test_every_option_is_described_and_a_flag():
    @listing_options
    def reading(**options):
        """Args:
        **options: See below.
        """

    assert [name for name in NAMES if f" {name}: " not in reading.__doc__] == []
    assert {flag.name for flag in fields(ReadFlags)} ^ set(NAMES) == {"format", "keep_unknown_tags"}


def test_a_wrong_value_is_named_as_an_argument():
    with pytest.raises(InputError, match="`date_order=` is one of dmy"):
        ReadOptions(date_order="dym")
