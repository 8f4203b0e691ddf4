"""The browser lab. `page` lays out one browser tab, and `views` holds what it can show."""
