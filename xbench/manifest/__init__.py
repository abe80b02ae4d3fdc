"""From the user's files and settings to variants."""
