echo 1 2 2
