"""Okabe and Ito's colours, which colour-blind readers can tell apart. No figure relies on colour alone."""

BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, "#E69F00", "#56B4E9", "#000000")
INK, GREY, LIGHT = "#222222", "#6F6F6F", "#E4E4E4"
