"""Reading the text of a range. parser.py has the grammar."""
