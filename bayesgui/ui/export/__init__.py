"""Results for people who do not have the editor: pictures, paper and reports."""
