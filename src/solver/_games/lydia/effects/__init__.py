"""What a move does, for the coach's reasons. account.py gathers the effects of one move."""
