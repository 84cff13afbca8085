"""Giving a place to work that another copy of the study handed out, or that this file has forgotten by a restore.

A task is adopted under its own id, with the order of endings in which it was seen, so no answer is ever rewritten.
The order is read from the other copy or a backup, or worked out from the texts that came back with the answers.
"""
