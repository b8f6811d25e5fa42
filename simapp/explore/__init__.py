"""Ways through the library that need no query: themes, chains, sets of one subject, and bursts."""
