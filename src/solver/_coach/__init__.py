"""Explains advice, grades moves and games, and tells skill from luck.

    outlook.py, compare.py    why a move is best, built from reasons.py, plans.py and threats.py
    differences.py            what only one of two moves does, worded by reason_text.py
    grading.py                one move against the best, described by grades.py
    review.py                 whole games, searched by passes.py and described by report.py
    story.py, annotation.py   a review's opening lines, and its comments in a record
    summary.py, puzzles.py    what one player can learn from many games

It searches through `InternalEngine`, and knows the games only through _model/explaining.py.
"""
