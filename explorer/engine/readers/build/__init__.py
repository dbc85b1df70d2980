"""From values and a plan to a `Dataset`."""
