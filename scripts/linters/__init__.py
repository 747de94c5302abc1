"""The checks behind scripts/lint.py. Paths are relative to the project's root, the working directory."""
