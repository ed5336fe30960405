"""A binary junction tree: tables at the leaves, and one matrix product for each message.

No clique is ever written out, and nothing is divided. So a message depends only on the leaves
behind it, and adding, changing or retracting a finding, or editing a table, all cost the same: the
messages that lead away from one leaf.
"""
