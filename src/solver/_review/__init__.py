"""Grades a game, and tells skill from luck."""

from solver._review.grade import review
from solver._review.report import Review

__all__ = ["Review", "review"]
