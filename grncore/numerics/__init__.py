"""Arrays in, arrays out. Nothing here knows about genes' names, files or threads."""
