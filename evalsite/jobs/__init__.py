"""Background jobs in leased chunks, and the workers that run them."""
