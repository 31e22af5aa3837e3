/* Comes before a student's file in C or C++. `mod.rs` has the idea. A print is the function's own where
 * GABARITO_APART is 1, and the driver's where it is 0. */

#pragma GCC system_header
#include <stdio.h>

static FILE *gabarito_out(int is_apart) {
    static FILE *apart;
    if (is_apart && !apart) {
        apart = fopen(".printed", "r");
        apart = apart ? freopen(".printed", "a", apart) : stdout;
    }
    return is_apart ? apart : stdout;
}

#ifdef __cplusplus
#include <cstdio>
#include <iostream>

namespace std {
struct gabarito_buffer : streambuf {
    FILE *file;
    gabarito_buffer(FILE *own) : file(own) {}
    int overflow(int byte) { return byte == EOF ? 0 : fputc(byte, file); }
    streamsize xsputn(const char *text, streamsize length) { return fwrite(text, 1, length, file); }
};
static ostream &gabarito_cout0 = cout;
static ostream &gabarito_cout1 = gabarito_out(1) == stdout ? cout : *new ostream(new gabarito_buffer(gabarito_out(1)));
}
using std::gabarito_cout0;

#define GABARITO_COUT(is_apart) gabarito_cout##is_apart
#define GABARITO_COUT_OF(is_apart) GABARITO_COUT(is_apart)
#define cout GABARITO_COUT_OF(GABARITO_APART)
#endif

#define GABARITO_APART 1
#undef stdout
#undef printf
#undef putchar
#undef putchar_unlocked
#define stdout gabarito_out(GABARITO_APART)
#define printf(...) fprintf(stdout, __VA_ARGS__)
#define vprintf(...) vfprintf(stdout, __VA_ARGS__)
#define puts(...) fprintf(stdout, "%s\n", (const char *)(__VA_ARGS__))
#define putchar(...) putc(__VA_ARGS__, stdout)
#define putchar_unlocked(...) putc_unlocked(__VA_ARGS__, stdout)
