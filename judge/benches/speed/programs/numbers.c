/* Prints about 50 MB of numbers, one a line, as fast as a good solution would. */
#include <stdio.h>

int main(void) {
    static char buffer[1 << 16];
    char *end = buffer;
    for (unsigned number = 10000000; number < 15555555; number++) {
        unsigned rest = number;
        for (int digit = 7; digit >= 0; digit--, rest /= 10) end[digit] = '0' + rest % 10;
        end[8] = '\n';
        end += 9;
        if (end + 9 > buffer + sizeof buffer) {
            fwrite(buffer, 1, end - buffer, stdout);
            end = buffer;
        }
    }
    fwrite(buffer, 1, end - buffer, stdout);
    return 0;
}
