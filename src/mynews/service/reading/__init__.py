"""Reading: editions, lists, marks, search and steering."""
