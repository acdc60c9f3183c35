"""The commands that the command line is made of."""
