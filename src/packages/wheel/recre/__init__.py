"""Rec is a command, `recre`, and has no Python interface. `python -m recre` starts it."""
