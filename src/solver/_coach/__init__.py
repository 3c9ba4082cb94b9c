"""Grades a game, and tells skill from luck."""

from solver._coach.grade import review
from solver._coach.report import Review

__all__ = ["Review", "review"]
