# Nothing is free but what you free with space.<setting>=.
version: 1
