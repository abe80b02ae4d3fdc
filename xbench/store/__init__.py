"""Results as plain files."""
