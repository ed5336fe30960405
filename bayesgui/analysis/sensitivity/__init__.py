"""Which numbers matter: what each does to a belief, an expected utility or a choice."""
