"""The exercises: starters, solutions, checks, and the commands that run them."""
