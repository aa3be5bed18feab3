"""A reader's day: editions, lists, marks, search and steering."""
