"""The command's readers: from files to paired labels that the library can count."""
