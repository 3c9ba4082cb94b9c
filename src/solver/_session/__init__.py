"""Games in progress, and the folder where they are saved."""
