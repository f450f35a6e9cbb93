"""What is dealt and what wins: readable rules, and a fast oracle that is tabulated from them."""
