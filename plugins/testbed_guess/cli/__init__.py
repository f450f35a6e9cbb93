"""`testbed guess`: its commands, what they print, and the text that they read."""
