"""What text says: numbers, times and the usual headings."""
