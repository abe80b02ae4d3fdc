/* Runs a tape on Unicorn's Cortex-M4. In C, since it looks at every instruction.
 * machine.py describes the files, and rtl/bench.v does the same for PicoRV32. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <unicorn/unicorn.h>

enum { CODE = 0x10000000, CODE_BYTES = 1 << 20, RAM = 0x20000000, RAM_BYTES = 2 << 20 };
enum { STACK_TOP = RAM + (1 << 20), PORT = 0x40000000 };
enum { DONE, MEASURED, ILLEGAL, BAD_ADDRESS, LIMIT, STACK_OVERFLOW, EXIT, MISALIGNED = 8 };

#define UNICORN(each) \
    each(uc_open) each(uc_ctl) each(uc_mem_map_ptr) each(uc_mmio_map) each(uc_hook_add) \
    each(uc_reg_read) each(uc_reg_write) each(uc_emu_start) each(uc_strerror)
#define DECLARE(name) static __typeof__(name) *call_##name;
UNICORN(DECLARE)

static FILE *tape, *out, *events;
static _Alignas(4096) uint32_t code[CODE_BYTES / 4], ram[RAM_BYTES / 4];
static uint32_t driver_end, scheme_end, hashing_end, pc, entry_sp, depth;
static uint64_t limit, since_port, count, hashing_count;
static bool in_driver, hashing;

static void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static void check(uc_err error) {
    if (error)
        fail("Unicorn", call_uc_strerror(error));
}

static void event(int kind, uint64_t first, uint64_t second, uint32_t third, uint32_t fourth) {
    fprintf(events, "%x%012" PRIx64 "%012" PRIx64 "%08x%08x\n", kind, first, second, third, fourth);
}

static void end(int kind, uint32_t detail) {
    event(kind, pc, detail, 0, 0);
    if (fclose(out) || fclose(events)) {
        perror("the emulator's logs");
        exit(1);
    }
    exit(0);
}

static uint32_t next_word(void) {
    unsigned word = 0;
    return fscanf(tape, "%x", &word) == 1 ? word : 0;
}

static uint16_t halfword_at(uint32_t address) {
    uint32_t offset = (address - CODE) % CODE_BYTES;
    return (uint16_t)(code[offset / 4] >> offset % 4 * 8);
}

static bool is_wide(uint16_t first_half) { return first_half >= 0xe800; }

/* The hook per instruction misses those of an IT block whose condition fails; this one does not. */
static void on_block(uc_engine *cpu, uint64_t address, uint32_t size, void *unused) {
    uint32_t instructions = 0;
    for (uint32_t at = address; at < address + size; at += is_wide(halfword_at(at)) ? 4 : 2)
        instructions++;
    if ((since_port += instructions) > limit)
        end(LIMIT, 0);
    in_driver = address < driver_end;
    if (address < hashing_end)
        hashing = address >= scheme_end;
    count += in_driver ? 0 : instructions;
    hashing_count += hashing ? instructions : 0;
}

/* The base register of an instruction that moves several words, or else -1. The real core refuses
 * these at an address that is no multiple of four, and Unicorn does not. */
static int base_of_words(uint32_t address) {
    uint16_t first = halfword_at(address);
    if (first >> 12 == 0xc)
        return first >> 8 & 7;
    bool integer = first >> 9 == 0x74 && (first & 0xffe0) != 0xe8c0;
    bool floating = first >> 9 == 0x76 && (first & 0xffe0) != 0xec40;
    return (integer || floating) && (first & 15) < 13 ? first & 15 : -1;
}

static void on_instruction(uc_engine *cpu, uint64_t address, uint32_t size, void *unused) {
    uint32_t sp;
    call_uc_reg_read(cpu, UC_ARM_REG_SP, &sp);
    if (sp < RAM)
        end(STACK_OVERFLOW, sp);
    pc = address;
    if (base_of_words(pc) >= 0) {
        uint32_t base;
        call_uc_reg_read(cpu, UC_ARM_REG_R0 + base_of_words(pc), &base);
        if (base % 4)
            end(MISALIGNED, base);
    }
    static bool was_in_driver;
    if (was_in_driver && !in_driver)
        entry_sp = sp;
    was_in_driver = in_driver;
    if (!in_driver && sp < entry_sp && entry_sp - sp > depth)
        depth = entry_sp - sp;
}

static bool on_bad_address(uc_engine *cpu, uc_mem_type type, uint64_t address, int size,
                           int64_t value, void *unused) {
    end(BAD_ADDRESS, address);
    return false;
}

static uint64_t on_read(uc_engine *cpu, uint64_t offset, unsigned size, void *unused) {
    since_port = 0;
    return next_word();
}

static void on_write(uc_engine *cpu, uint64_t offset, unsigned size, uint64_t value, void *unused) {
    uint64_t in_all = since_port;
    since_port = 0;
    switch (offset / 4) {
    case 0: fprintf(out, "%08x\n", (unsigned)value); break;
    case 1: count = hashing_count = depth = 0; break;
    case 2: event(MEASURED, count, hashing_count, depth, in_all - count); break;
    case 3: end(EXIT, value); break;
    case 4: end(DONE, 0); break;
    default: end(BAD_ADDRESS, PORT + offset);
    }
}

static void load(void) {
    limit = next_word();
    limit |= (uint64_t)next_word() << 32;
    driver_end = next_word();
    scheme_end = next_word();
    hashing_end = next_word();
    uint32_t code_words = next_word(), data_words = next_word();
    /* A board's RAM does not start as zeros. */
    for (uint32_t i = 0; i < RAM_BYTES / 4; i++)
        ram[i] = (i + 1) * 0x9e3779b9;
    for (uint32_t i = 0; i < code_words; i++)
        code[i] = next_word();
    for (uint32_t i = 0; i < data_words; i++)
        ram[(STACK_TOP - RAM) / 4 + i] = next_word();
}

int main(void) {
    void *library = dlopen(getenv("XBENCH_UNICORN"), RTLD_NOW);
#define FIND(name) if (!library || !(*(void **)&call_##name = dlsym(library, #name))) fail(#name, dlerror());
    UNICORN(FIND)
    tape = fopen("tape.hex", "r");
    out = fopen("out.0.log", "w");
    events = fopen("events.0.log", "w");
    if (!tape || !out || !events) {
        perror("the emulator's files");
        return 1;
    }
    load();

    uc_engine *cpu;
    uc_hook hook;
    uint32_t sp = STACK_TOP;
    /* UC_MODE_MCLASS would choose a Cortex-M33, whatever model is asked for. */
    check(call_uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &cpu));
    check(call_uc_ctl(cpu, UC_CTL_WRITE(UC_CTL_CPU_MODEL, 1), UC_CPU_ARM_CORTEX_M4));
    check(call_uc_mem_map_ptr(cpu, CODE, CODE_BYTES, UC_PROT_READ | UC_PROT_EXEC, code));
    check(call_uc_mem_map_ptr(cpu, RAM, RAM_BYTES, UC_PROT_READ | UC_PROT_WRITE, ram));
    check(call_uc_mmio_map(cpu, PORT, 4096, on_read, NULL, on_write, NULL));
    check(call_uc_hook_add(cpu, &hook, UC_HOOK_BLOCK, (void *)on_block, NULL, 1, 0));
    check(call_uc_hook_add(cpu, &hook, UC_HOOK_CODE, (void *)on_instruction, NULL, 1, 0));
    check(call_uc_hook_add(cpu, &hook, UC_HOOK_MEM_INVALID, (void *)on_bad_address, NULL, 1, 0));
    check(call_uc_reg_write(cpu, UC_ARM_REG_SP, &sp));
    uc_err error = call_uc_emu_start(cpu, CODE | 1, UINT32_MAX, 0, 0);

    /* It returns without an error where the core has gone to sleep. */
    if (!error)
        end(LIMIT, 0);
    if (error != UC_ERR_INSN_INVALID && error != UC_ERR_EXCEPTION)
        check(error);
    uint16_t first = halfword_at(pc);
    end(ILLEGAL, is_wide(first) ? (uint32_t)first << 16 | halfword_at(pc + 2) : first);
}
