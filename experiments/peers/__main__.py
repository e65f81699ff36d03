"""Time dialogcs beside its peers, in one run: ``python -m experiments.peers [MODULE ...]``."""

import sys

from experiments.peers import race_all

race_all(sys.argv[1:])
