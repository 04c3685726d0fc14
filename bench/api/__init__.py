"""The Python API: thin, over the functions that the command line uses too."""
