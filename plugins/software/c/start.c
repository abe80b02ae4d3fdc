/* From reset to the driver. The machine has loaded the code and the data. */
#include "port.h"

extern uint32_t xbench_bss_start[], xbench_bss_end[];
int xbench_main(void);

__attribute__((used)) void xbench_boot(void) {
    for (volatile uint32_t *word = xbench_bss_start; word < xbench_bss_end; word++)
        *word = 0;
    xbench_main();
    for (;;)
        XBENCH_PORT[XBENCH_DONE] = 0;
}

__attribute__((naked, section(".reset"))) void _start(void) {
#ifdef __arm__
    __asm__("movw r0, #:lower16:xbench_stack_top\n"
            "movt r0, #:upper16:xbench_stack_top\n"
            "mov sp, r0\n"
            "b xbench_boot");
#else
    /* In one step, as the machine takes any lower stack pointer for an overflow. */
    __asm__("la t0, xbench_stack_top\n"
            "mv sp, t0\n"
            "j xbench_boot");
#endif
}
