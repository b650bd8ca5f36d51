# The canonical contract itself, as JSON Lines.
pin: none
opt_in: true # so that it can carry all that the other adapters give
