tr 0 1
