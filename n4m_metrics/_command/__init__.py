"""The command's options, its calls to the library, and its output."""
