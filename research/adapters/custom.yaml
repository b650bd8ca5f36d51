# The canonical contract itself, as JSON Lines.
pin: none
