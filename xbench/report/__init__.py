"""Tables, plots and the web page."""
