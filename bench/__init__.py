"""Races botrys against the fastest other packages. Run `python -m bench --help`."""
