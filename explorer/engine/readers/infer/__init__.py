"""From cells to a plan, in which each guess has its reason."""
