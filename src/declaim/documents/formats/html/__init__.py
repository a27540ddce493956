"""HTML. EPUB, Markdown and DOCX are read as pages too."""
