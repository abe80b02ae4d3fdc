/* The driver's machine on the host: the same files as a CPU's, but no counts. */
#define _XOPEN_SOURCE 700
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "port.h"

enum { DONE = 0, LIMIT = 4, EXIT = 6, SIGNAL = 7 };

int xbench_main(void);

static FILE *tape, *out;
static int events;
static long seconds;

static void end(int kind, int detail) {
    char line[64];
    int length = snprintf(line, sizeof line, "%x%012x%012x%016x\n", kind, 0, detail, 0);
    _exit(write(events, line, length) != length);
}

static void on_signal(int number) { end(number == SIGPROF ? LIMIT : SIGNAL, number); }
static void on_early_exit(void) { end(EXIT, 0); }

static void allow(long limit) {
    struct itimerval timer = {.it_value = {.tv_sec = limit}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

uint32_t xbench_read(void) {
    unsigned word = 0;
    return fscanf(tape, "%x", &word) == 1 ? word : 0;
}

void xbench_write(uint32_t word) { fprintf(out, "%08x\n", (unsigned)word); }

uint32_t *xbench_arena(uint32_t words) {
    /* With room to spare, so that a long overrun meets the canaries and not the allocator. */
    static uint32_t *arena;
    enum { SPARE = 1 << 14 };
    free(arena);
    arena = calloc(words + 2 * SPARE, 4);
    return arena + SPARE;
}

uint32_t xbench_heap_peak(void) { return 0; }

void xbench_start(void) {
    if (fflush(out)) {
        perror("out.0.log");
        _exit(1);
    }
    allow(seconds);
}

void xbench_stop(void) { allow(0); }

int main(int count, char **arguments) {
    static char spare_stack[1 << 16];
    static const int caught[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF};
    tape = fopen("tape.hex", "r");
    out = fopen("out.0.log", "w");
    events = open("events.0.log", O_WRONLY | O_CREAT, 0644);
    if (count != 2 || !tape || !out || events < 0) {
        perror("the host's driver");
        return 1;
    }
    seconds = atol(arguments[1]);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++)
        sigaction(caught[i], &action, NULL);
    atexit(on_early_exit);
    xbench_main();
    xbench_start();
    end(DONE, 0);
}
