"""Influence diagrams: the best policy, what it leads to, and what is worth finding out."""
