"""The canvas: geometry, painting, and one object for each gesture."""
