"""One loop, with its recipes and checkpoints."""
