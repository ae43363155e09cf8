"""Members own their data: export, import on another server, and deletion."""
