"""City of Glass."""
