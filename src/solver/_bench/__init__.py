"""`solver bench`: the speed of search, the quality of its answers, and comparisons of both."""
