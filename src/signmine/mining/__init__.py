"""Tables → windows → bags → candidates → instances of each word."""
