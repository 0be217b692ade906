"""Videos refereed in the background: the queue, one job, and what outlives a restart."""
