printf "1\n1 %s\n" $(($2 % 2))
