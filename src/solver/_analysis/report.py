"""The names that pickles of analyses held in the first release."""

from solver._engine.report import Analysis, RankedMove

__all__ = ["Analysis", "RankedMove"]
