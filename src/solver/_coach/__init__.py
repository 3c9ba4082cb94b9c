"""Grades games and moves, and tells skill from luck."""
