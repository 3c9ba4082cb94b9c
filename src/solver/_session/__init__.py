"""Games in progress, and the folder that keeps them."""
