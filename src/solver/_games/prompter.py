from solver._games.guide import Asker, Fields, Question
from solver._games.guide import Guide as Prompter
from solver._games.guide import guide_to as prompter_for

__all__ = ["Asker", "Fields", "Prompter", "Question", "prompter_for"]
