"""Watches a game of Spit: joins the eyes, the tracker and the photo finish."""
