"""The edition by e-mail: addresses, sending, and the links that the mail holds."""
