"""The estimators, one to a file, and the classes that they build on.

To add one, subclass `Rotation`, `Unclustered` or `Clustered`, and export it from `icalib`.
"""
