"""The site's routes. Each module is one blueprint, and `gate.py` says which roles it admits."""
