"""Mail: sending over SMTP, reading over IMAP, and turning a newsletter into an article."""
