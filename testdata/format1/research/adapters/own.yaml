pin: none
