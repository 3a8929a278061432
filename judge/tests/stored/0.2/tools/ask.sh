cat "$1"
read -r reply
[ "$reply" = pong ]
