"""What every other part of the engine stands on. It knows nothing of series or trees."""
