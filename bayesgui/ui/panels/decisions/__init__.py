"""The Decide and Sensitivity panels, and what their pages share."""
