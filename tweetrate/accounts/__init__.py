"""Members, X accounts, follows, invitations and device tokens."""
