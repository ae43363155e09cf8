"""Running a server: processes, health, backups and the demo."""
