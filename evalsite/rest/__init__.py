"""The HTTP API, its tokens, and the client that the commands and `evalsite.api` use."""
