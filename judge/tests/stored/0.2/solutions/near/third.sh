echo 0.333
