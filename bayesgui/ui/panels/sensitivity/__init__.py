"""The Sensitivity panel."""
