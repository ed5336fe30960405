"""What the window knows: the document, the selection, live results and background jobs."""
