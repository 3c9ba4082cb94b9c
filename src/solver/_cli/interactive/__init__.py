"""Games played or followed at the terminal."""
