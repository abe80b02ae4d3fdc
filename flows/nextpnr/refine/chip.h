// nextpnr's database of an ECP5 die: its sites, its wires, and the switches between them.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

[[noreturn]] inline void give_up(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

inline FILE *open_file(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (file) return file;
    perror(name);
    exit(1);
}

template <class T> std::vector<T> read_file(const char *name) {
    FILE *file = open_file(name, "rb");
    fseek(file, 0, SEEK_END);
    std::vector<T> content(ftell(file) / sizeof(T));
    rewind(file);
    if (fread(content.data(), sizeof(T), content.size(), file) != content.size()) give_up(name);
    fclose(file);
    return content;
}

// A wire or a site: its tile, and its number there.
struct __attribute__((packed)) Located {
    int16_t x, y;
    int32_t index;
};

// A switch, seen from one of its ends.
struct Pip {
    Located far;
    int x, y;
    int ps, ps_per_branch;  // the second for each switch that its source wire drives
    int swap;               // it leads one input of a LUT to another: 1 within a pair, 3 across
};

class Chip {
  public:
    int width, height;

    Chip(const char *path, int speed_grade) : bytes(read_file<char>(path)) {
        die = &*reinterpret_cast<const Pointer<Die> &>(bytes[0]);
        width = die->width, height = die->height;
        if (die->tiles != width * height || die->kind_of_tile.size != die->tiles ||
            die->speed_grades.size <= speed_grade)
            give_up("nextpnr's database has an unknown format");
        delays = die->speed_grades[speed_grade].pips.begin();
    }

    int wires_in(int x, int y) const { return tile(x, y).wires.size; }
    int sites_in(int x, int y) const { return tile(x, y).sites.size; }
    const char *name(Located wire) const { return &*tile(wire.x, wire.y).wires[wire.index].name; }
    const char *site_name(Located site) const { return &*info(site).name; }
    int site_type(Located site) const { return info(site).type; }

    // Its index is -1 if the tile has no such site.
    Located site(int x, int y, const std::string &wanted) const {
        Located found = {int16_t(x), int16_t(y), sites_in(x, y)};
        while (found.index-- && wanted != site_name(found)) continue;
        return found;
    }

    // The site's wire whose name starts so. Its index is -1 if there is none.
    Located pin(Located site, const std::string &start) const {
        for (const SitePin &each : info(site).pins) {
            Located wire = {int16_t(site.x + each.dx), int16_t(site.y + each.dy), each.wire};
            if (!strncmp(name(wire), start.c_str(), start.size())) return wire;
        }
        return {0, 0, -1};
    }

    template <class Visit> void each_pip(Located wire, bool uphill, Visit visit) const {
        const Wire &own = tile(wire.x, wire.y).wires[wire.index];
        for (const Located &step : uphill ? own.uphill : own.downhill) {
            int x = wire.x + step.x, y = wire.y + step.y;
            const Switch &pip = tile(x, y).pips[step.index];
            const int16_t *shift = uphill ? pip.to_source : pip.to_sink;
            Located far = {int16_t(x + shift[0]), int16_t(y + shift[1]), pip.wires[!uphill]};
            int across = (pip.permutes >> 1 ^ pip.permutes >> 3) & 1;
            int swap = pip.permutes & 0x4000 ? 1 + 2 * across : 0;
            const Delay &delay = delays[timing_of(pip, uphill ? far : wire, uphill ? wire : far)];
            visit(Pip{far, x, y, delay.most, delay.most_per_branch, swap});
        }
    }

  private:
    // The file's records. Its pointers count from their own place.
    template <class T> struct Pointer {
        int32_t offset;
        const T &operator*() const {
            return *reinterpret_cast<const T *>(reinterpret_cast<const char *>(this) + offset);
        }
    };
    template <class T> struct List {
        Pointer<T> first;
        int32_t size;
        const T *begin() const { return &*first; }
        const T *end() const { return begin() + size; }
        const T &operator[](int index) const { return begin()[index]; }
    };
    struct SitePin {
        int16_t dx, dy;
        int32_t wire, port, direction;
    };
    struct Site {
        Pointer<char> name;
        int32_t type, z;
        List<SitePin> pins;
    };
    struct Wire {
        Pointer<char> name;
        int32_t drawing;
        List<Located> uphill, downhill;
        List<char> site_pins;
    };
    struct Switch {
        int16_t to_source[2], to_sink[2], wires[2], timing, kinds, permutes, padding;
    };
    struct Tile {
        List<Site> sites;
        List<Wire> wires;
        List<Switch> pips;
    };
    struct Delay {
        int32_t least, most, least_per_branch, most_per_branch;
    };
    struct SpeedGrade {
        List<char> cells;
        List<Delay> pips;
    };
    struct Die {
        int32_t width, height, tiles, names;
        List<Tile> kinds_of_tile;
        List<int32_t> kind_of_tile;
        List<char> unused[5];
        List<SpeedGrade> speed_grades;
    };

    std::vector<char> bytes;
    const Die *die;
    const Delay *delays;

    const Tile &tile(int x, int y) const {
        return die->kinds_of_tile[die->kind_of_tile[y * width + x]];
    }
    // nextpnr takes the output of each tile's sixth LUT, F5, for the LUT5 multiplexer's, and gives
    // its switches no delay. No chip is that fast, so they count like those of its twin, F7.
    int timing_of(const Switch &pip, Located source, Located sink) const {
        constexpr int NO_DELAY = 1;
        std::string twin = pip.timing == NO_DELAY ? name(source) : "";
        if (twin != "F5" && twin != "JF5") return pip.timing;
        twin.back() = '7';
        const char *wanted = name(sink);
        size_t kind = strchr("HV", wanted[0]) ? 4 : strcspn(wanted, "01234567");
        for (const Wire &wire : tile(source.x, source.y).wires) {
            if (twin != &*wire.name) continue;
            for (const Located &step : wire.downhill) {
                int x = source.x + step.x, y = source.y + step.y;
                const Switch &other = tile(x, y).pips[step.index];
                Located far = {int16_t(x + other.to_sink[0]), int16_t(y + other.to_sink[1]),
                               other.wires[1]};
                if (!strncmp(name(far), wanted, kind)) return other.timing;
            }
        }
        return pip.timing;
    }

    const Site &info(Located site) const { return tile(site.x, site.y).sites[site.index]; }
};
