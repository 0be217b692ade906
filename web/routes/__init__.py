"""A blueprint for each page, with the routes that it calls."""
