"""Clients of outside services. They do HTTP and parsing only: no caching, storage or Discord."""
