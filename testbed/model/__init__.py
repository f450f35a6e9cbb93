"""The types that all the other parts speak in. Nothing here starts a process."""
