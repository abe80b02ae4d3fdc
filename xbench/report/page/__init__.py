"""The web page. It needs no server and loads nothing from outside its folder."""
