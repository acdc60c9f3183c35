"""The networks, their layers and their losses, in plain PyTorch."""
