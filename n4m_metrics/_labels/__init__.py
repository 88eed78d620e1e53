"""The one conversion from what users hold to the integer keys that C counts."""
