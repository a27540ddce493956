"""How each bundled model is made. Run a recipe from the checkout: `python -m recipes.NAME`."""
