"""Serving the site: its processes, its address and its limits on requests."""
