"""Formulas. Each notation is turned into MathML, which `speech` puts into English words."""
