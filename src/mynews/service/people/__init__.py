"""Who is asking: users, accounts, logins and keys."""
