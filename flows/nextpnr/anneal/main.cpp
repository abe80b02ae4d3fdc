// annealer SEED: anneals problem.txt, and fills the places into template.txt as netlist.json.
#include "annealer.h"

static FILE *open_file(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (file) return file;
    perror(name);
    exit(1);
}

static bool write_design(const Problem &problem) {
    FILE *pattern = open_file("template.txt", "rb"), *design = open_file("netlist.json", "wb");
    size_t cell = 0;
    for (int byte; (byte = getc(pattern)) != EOF;) {
        if (byte != '\n') {
            putc(byte, design);
            continue;
        }
        while (problem.places[cell].slot < 0) cell++;
        const Place &place = problem.places[cell++];
        fprintf(design, "\"X%d/Y%d/%s\"", place.x, place.y, problem.sites[place.slot].text);
    }
    return !ferror(design) && fclose(design) == 0;
}

int main(int, char **arguments) {
    Problem problem(open_file("problem.txt", "r"));
    Annealer(problem, atoi(arguments[1])).run();
    if (write_design(problem)) return 0;
    perror("netlist.json");
    return 1;
}
