"""Triton kernels for a whole training step on an NVIDIA GPU. Importing a module needs Triton."""
