"""Answers built on inference: questions, explanations, timelines and decisions."""
