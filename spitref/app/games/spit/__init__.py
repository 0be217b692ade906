"""Watches a game of Spit: joins vision, the tracker and the photo finish."""
