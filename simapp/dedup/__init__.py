"""Find copies: propose candidate pairs, verify them, and arrange the proved ones into copy groups."""
