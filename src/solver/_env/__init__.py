"""The batched environment. `solver.env` exports it."""
