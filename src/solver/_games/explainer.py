from solver._games.guide import guide_to as explainer_for

__all__ = ["explainer_for"]
