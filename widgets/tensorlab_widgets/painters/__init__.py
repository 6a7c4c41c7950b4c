"""Two ways to paint one scene: as SVG for a browser, and with matplotlib for a file."""
