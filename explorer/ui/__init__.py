"""The window. It draws what the engine computes, and does no numerics of its own."""
