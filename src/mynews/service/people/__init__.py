"""Users, accounts, logins and API keys."""
