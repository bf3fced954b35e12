"""The estimators, one to a file, and the classes that they build on."""
