read -r word
echo pong
