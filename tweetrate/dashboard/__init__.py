"""The admin site and its charts."""
