"""Made-up cases of any size, one for each feature."""
