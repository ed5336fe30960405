"""The column beside the canvas: the selected node, and the evidence."""
