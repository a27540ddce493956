"""DOCX, turned into the tree of an HTML page, with tracked changes accepted."""
