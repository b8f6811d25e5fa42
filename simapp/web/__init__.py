"""The web app: the server, the page, the routes that the page calls, and the public HTTP API."""
