"""The board in a browser. The page draws and asks; every rule stays on this side."""
