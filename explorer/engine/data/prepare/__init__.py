"""From the data as read to series that can be compared."""
