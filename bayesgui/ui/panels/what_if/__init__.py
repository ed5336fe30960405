"""The What-if panel: scenarios side by side, independence and sampling."""
