"""Checks, files and the machine: what every other part needs."""
