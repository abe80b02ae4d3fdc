"""One module per kind of plot. A new module with a `PLOT` is on the page, in every format."""
