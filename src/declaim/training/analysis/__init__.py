"""Measurements of recordings that only training needs."""
