"""Reports, made from results alone: for a terminal, and as HTML, Markdown with charts, and CSV."""
