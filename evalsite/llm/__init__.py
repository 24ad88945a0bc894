"""The client for a chat endpoint, and the cache of its replies."""
