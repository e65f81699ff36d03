"""Estimates and tests, with no knowledge of language.

An analysis states a model (``least_squares``, ``scores``, ``means`` or ``across``) and who is independent
(``independence``). ``inference.estimate`` does the rest.
"""
