// The refrigerator, by the parity method.
#include <cstdio>

int main() {
    char board[4][8];
    for (char *row : board) {
        if (std::scanf("%4s", row) != 1) return 1;
    }
    int moves[16], count = 0;
    for (int cell = 0; cell < 16; cell++) {
        int closed = 0;
        for (int other = 0; other < 16; other++) {
            bool is_in_line = other / 4 == cell / 4 || other % 4 == cell % 4;
            if (is_in_line && board[other / 4][other % 4] == '+') closed++;
        }
        if (closed % 2 == 1) moves[count++] = cell;
    }
    std::printf("%d\n", count);
    for (int i = 0; i < count; i++) std::printf("%d %d\n", moves[i] / 4 + 1, moves[i] % 4 + 1);
}
