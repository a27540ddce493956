"""A saved narration: `Project` is what its file holds, and `Book` is that with its sources read."""

from declaim.project.book import Book
from declaim.project.file import Chapters, Edit, Pauses, Project, load_project, save_project

__all__ = ["Book", "Chapters", "Edit", "Pauses", "Project", "load_project", "save_project"]
