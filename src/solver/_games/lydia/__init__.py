"""Lions of Lydia: components, notation, words and boards."""
