"""Who rates which item, and which of their answers count."""
