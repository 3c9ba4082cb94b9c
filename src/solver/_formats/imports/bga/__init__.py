"""Board Game Arena's saved pages."""
