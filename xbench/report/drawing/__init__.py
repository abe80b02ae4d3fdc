"""What plots are drawn with. Only `--plots` imports this, and with it matplotlib."""
