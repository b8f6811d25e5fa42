"""Ways through the library that need no query: themes, chains and boards."""
