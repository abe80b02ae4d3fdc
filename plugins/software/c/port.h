/* What the driver needs of the machine that it runs on. */
#include <stdint.h>

uint32_t xbench_read(void);
void xbench_write(uint32_t word);
/* Room for a call's buffers. The heap's peak is counted from here on. */
uint32_t *xbench_arena(uint32_t words);
uint32_t xbench_heap_peak(void);
void xbench_seed(const uint32_t words[4]);

#ifdef XBENCH_HOST
void xbench_start(void);
void xbench_stop(void);
#else
#define XBENCH_PORT ((volatile uint32_t *)0x40000000)
enum { XBENCH_DATA, XBENCH_START, XBENCH_STOP, XBENCH_EXIT, XBENCH_DONE };
/* Between these two, the machine counts all that runs outside the driver. */
#define xbench_start() (XBENCH_PORT[XBENCH_START] = 0)
#define xbench_stop() (XBENCH_PORT[XBENCH_STOP] = 0)
#endif
