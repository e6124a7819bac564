"""What clients meet: the routes, the socket, and the reports that both send."""
