"""One module for each subcommand, with a function `command`. Heavy imports wait until it runs."""
