"""Speed, measured beside the fastest peers."""
