"""What results look like: terminal tables, plain words and CSVs."""
