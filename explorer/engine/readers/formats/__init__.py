"""From bytes to typed cells, or straight to series where the format leaves nothing to guess."""
