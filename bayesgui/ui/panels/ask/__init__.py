"""The Ask panel: questions and their working, the joint table, and the most probable states."""
