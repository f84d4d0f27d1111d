"""Seeded tables. Any change in this folder makes the cached files stale."""
