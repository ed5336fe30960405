"""The language of questions and formulas. It is parsed and never run as code."""
