"""What the views draw, reduced to what a screen can hold."""
