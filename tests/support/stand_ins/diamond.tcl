# Commands as in diamondc's own help; strategy keys as in Lattice's scripts and public ones.
source [file dirname [info script]]/common.tcl

# A version is digits alone, so 0.0 marks the stand-in.
set version 0.0.[zlib crc32 $mark]
set truth {True False}
set known [dict create par_place_iterator_start_pt * syn_frequency * lse_frequency * \
    syn_vhdl2008 $truth lse_vhdl2008 $truth syn_area $truth map_timing_driven $truth \
    lse_opt_goal {Area Balanced Timing} lse_ebr_util * lse_dsp_util * \
    lse_rom_style {Auto EBR Logic} lse_dsp_style {DSP Logic} par_pathbased_place {On Off} \
    syn_pipelining_retiming {None {Pipelining Only} {Pipelining and Retiming}} \
    par_routing_res_opt * par_route_delay_reduction_pass *]
set strategy {}
set stage none

proc fail {message} {
    puts $message
    error "Done: error code 2"
}

proc heading {} { dict create version $::version top $::top }

proc synthesize {} {
    if {[faulty $::engine-no-licence]} { fail {Error: License checkout failed.} }
    if {[faulty $::engine-fails]} { fail {ERROR - synthesis: this construct is not supported} }
    if {[info exists ::syntax_error]} {
        lassign $::syntax_error path line
        if {$::engine eq "lse"} { fail "ERROR - synthesis: ${path}($line): syntax error. VERI-1137" }
        fail "@E: CG342 :\"$path\":$line:5:$line:5|Expecting a name"
    }
    if {[faulty silent-error]} { puts {ERROR - synthesis: block 'u' of type 'ghost' is unexpanded.} }
    if {[faulty silent-exit]} { exit 0 }
    if {[faulty strange-error]} { fail {sh: 1: Syntax error: "(" unexpected} }
}

proc timing {} {
    regexp {FREQUENCY PORT "[^"]+" ([\d.]+) MHz;} [slurp $::preferences] -> mhz
    set period [expr {1000.0 / $mhz}]
    set slower [expr {$::engine eq ([faulty lse-wins] ? "synplify" : "lse") ? 1 : 0}]
    dict merge [heading] [timing_values $period [expr {[delay $period $::strategy] + $slower}]]
}

command sys_install {} {} 1 { expect [lindex $words 0] version; return $::version }
command prj_project {} {-name * -impl * -dev * -lpf * -synthesis {synplify lse}} 1 {
    expect [lindex $words 0] {new save close}
    if {[lindex $words 0] eq "new"} {
        if {[faulty no-device]} { error "Unknown device: [dict get $given -dev]" }
        set ::engine [dict get $given -synthesis]
        set ::preferences [dict get $given -lpf]
        set ::stem [dict get $given -impl]/[dict get $given -name]_[dict get $given -impl]
        source_file $::preferences
        file mkdir [dict get $given -impl]
    }
}
command prj_src {} {-format {VHDL Verilog SDC} -work *} 2 {
    expect [lindex $words 0] add
    source_file [lindex $words 1]
}
command prj_impl {} {} 3 {
    expect [lindex $words 0] option
    expect [lindex $words 1] {top {include path} HDL_PARAM VERILOG_DIRECTIVES}
    if {[lindex $words 1] eq "top"} { set ::top [lindex $words 2] }
}
command prj_strgy {} {-strategy Strategy1} 2 {
    expect [lindex $words 0] set_value
    regexp {^(\w+)=(.*)$} [lindex $words 1] -> name value
    expect $name [dict keys $::known]
    if {[dict get $::known $name] ne "*"} { expect $value [dict get $::known $name] }
    dict set ::strategy $name $value
}
command prj_run {-forceOne -forceAll} {-impl * -task {PARTrace MapTrace}} 1 {
    lassign $words milestone
    if {[dict exists $given -task]} {
        expect $::stage $milestone
        report $::stem.twr diamond_trace [timing]
        return
    }
    expect $::stage [dict get {Synthesis none Translate Synthesis Map Translate PAR Map} $milestone]
    set ::stage $milestone
    switch $milestone {
        Synthesis synthesize
        Map {
            if {[faulty too-big]} { fail {ERROR - map: Design doesn't fit into device specified} }
            set dropped "WARNING - map: Semantic error: \"clock\" matches no\n     ports"
            set said [list map_message [expr {[faulty no-port] ? $dropped : ""}]]
            report $::stem.mrp diamond_map [dict merge [heading] $said]
            report ${::stem}_map.hrr diamond_hierarchy {}
        }
        PAR {
            puts "License checked out."
            set unrouted [expr {[faulty unrouted] ? 4 : 0}]
            report $::stem.par diamond_par [dict merge [timing] [list unrouted $unrouted]]
        }
    }
}

if {[faulty no-licence]} {
    puts "License checkout failed.\nFlexNet Licensing error:-1,359"
    exit 255
}
source [lindex [parse diamondc {} {} 1 $argv] 1 0]
