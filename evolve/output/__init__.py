"""What results look like: terminal tables, plain words, figures and CSVs."""
