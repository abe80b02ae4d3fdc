"""Report files from anywhere: which tool wrote them, what they say, and storing that."""
