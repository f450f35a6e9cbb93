"""`testbed gofish`: its commands, what they print, and the text that they read."""
