# Commands and options as in public scripts that have run on Design Compiler. It maps nothing: it
# hands back the netlist that the test names, with times and powers from a model.
source [file dirname [info script]]/common.tcl

set version W-2024.09-stand-in-$mark
set search_path {}
set stage none
set settings {}
set toggles 0
set annotated 0
# Nanoseconds per time unit of the library.
set unit [expr {[faulty picoseconds] ? 0.001 : 1}]

proc complain {message} { puts $message; return 0 }

proc header {kind} {
    set stars [string repeat * 40]
    return "$stars\nReport : $kind\nDesign : $::top\nVersion: $::version\nDate   : Tue Jul  8 16:12:30 2025\n$stars\n"
}

proc slack {} { expr {$::period - $::delay / $::unit} }

proc redirect {option file body} {
    expect $option -file
    set text [uplevel #0 $body]
    if {[faulty cut-report]} { set text [string range $text 0 [expr {[string length $text] * 2 / 3}]] }
    spill $file $text
}
proc foreach_in_collection {name collection body} { uplevel 1 [list foreach $name $collection $body] }

command set_host_options {} {-max_cores *} 0 {}
command set_app_var {} {} 2 {
    lassign $words name value
    expect $name {search_path target_library link_library synthetic_library hdlin_vhdl_std}
    if {$name eq "target_library"} { foreach file $value { source_file $file } }
    if {$name eq "hdlin_vhdl_std"} { expect $value {1993 2008} }
    set ::$name $value
}
command define_design_lib {} {-path *} 1 { lappend ::libraries [lindex $words 0] }
command analyze {} {-format {verilog sverilog vhdl} -library *} 1 {
    expect [dict get $given -library] $::libraries
    if {[faulty no-licence]} { puts {Fatal: Design Compiler is not enabled. (DCSH-1)}; exit 255 }
    if {[faulty bad-db]} { puts {Warning: Can't read link_library file 'cells-1.db'. (UID-3)} }
    source_file {*}[lindex $words 0]
    if {[info exists ::syntax_error]} {
        return [complain "Error:  [join $::syntax_error :]: Syntax error at or near token '='. (VER-294)"]
    }
    return 1
}
command elaborate {} {-library *} 1 { set ::top [lindex $words 0]; set ::stage elaborated }
command link {} {} 0 {
    if {[faulty ghost]} { puts {Warning: Unable to resolve reference 'ghost' in 'top'. (LINK-5)} }
    if {[faulty silent-exit]} { exit 0 }
    return 1
}
command get_ports {-quiet} {} 1 { expr {[faulty no-port] ? "" : [lindex $words 0]} }
command get_lib_cells {} {} 1 { lindex $words 0 }
command all_inputs {} {} 0 { return inputs }
command all_outputs {} {} 0 { return outputs }
command all_registers {-output_pins} {} 0 { return registers }
command sizeof_collection {} {} 1 { llength [lindex $words 0] }
command remove_from_collection {} {} 2 { lindex $words 0 }
command set_dont_use {} {} 1 {}
command set_input_delay {} {-clock clock} 2 {}
command set_output_delay {} {-clock clock} 2 {}
command set_driving_cell {} {-lib_cell *} 1 {}
command set_load {} {} 2 {}
command set_false_path {} {-from *} 0 {}
command set_fix_multiple_port_nets {-all -buffer_constants} {} 0 {}
command set_max_area {} {} 1 { lappend ::settings small }
command set_leakage_optimization {} {} 1 { expect $words true }
command set_dynamic_optimization {} {} 1 { expect $words true; lappend ::settings thrifty }
command set_cost_priority {-delay} {} 0 { lappend ::settings delay }
command ungroup {-all -flatten} {} 0 {}
command compile_ultra {-incremental} {} 0 {
    expect $::stage [expr {[dict exists $given -incremental] ? "mapped" : "elaborated"}]
    set ::stage mapped
    lappend ::settings $given
    set ::delay [delay [expr {$::period * $::unit}] $::settings]
    set ::area [expr {10000 / $::delay - 100 * ("small" in $::settings)}]
}
command optimize_netlist {-area} {} 0 { expect $::stage mapped }
command change_names {-hierarchy} {-rules verilog} 0 {}
command write {-hierarchy} {-format {verilog ddc} -output *} 0 {
    expect $::stage mapped
    set ddc [list $::top $::delay $::settings]
    spill [dict get $given -output] \
        [expr {[dict get $given -format] eq "ddc" ? $ddc : [slurp $::env(STAND_IN_NETLIST)]}]
    return 1
}
command read_ddc {} {} 1 { lassign [slurp [lindex $words 0]] ::top ::delay ::settings }
command get_timing_paths {} {-delay_type max} 0 { return path }
command get_attribute {} {} 2 { expect [lindex $words 1] slack; slack }
command reset_switching_activity {} {} 0 { set ::annotated 0 }
command set_switching_activity {} {-toggle_rate * -static_probability * -base_clock clock} 1 {
    set ::toggles [dict get $given -toggle_rate]
}
command read_saif {} {-input * -instance_name *} 0 {
    set text [slurp [dict get $given -input]]
    journal content [dict get $given -input] $text
    if {![string match "*(INSTANCE [dict get $given -instance_name] *" $text]} { return 0 }
    regexp {\(DURATION (\d+)\)} $text -> picoseconds
    set sum 0
    foreach {- count} [regexp -all -inline {\(TC (\d+)\)} $text] { incr sum $count }
    set ::toggles [expr {$sum * $::period * $::unit * 1000.0 / $picoseconds}]
    set ::annotated [expr {![faulty ignores-saif]}]
    return 1
}
command report_area {-nosplit} {} 0 {
    set library [expr {[faulty other-library] ? "other" : "osu018_stdcells"}]
    return "[header area]\nLibrary(s) Used:\n\n    $library (File: cells-1.db)\n
Total cell area:   [format %.6f $::area]\nTotal area:        undefined\n1\n"
}
command report_timing {-nosplit} {-significant_digits *} 0 {
    return "[header timing]\n  Startpoint: a\n  Endpoint: b\n
  clock clock (rise edge)     0.0000     0.0000\n  b/D (DFFPOSX1)     0.0000     1.0000 r
  clock clock (rise edge)     [format {%.4f     %.4f} $::period $::period]
  slack ([expr {[slack] < 0 ? {VIOLATED} : {MET}}])     [format %.4f [slack]]\n1\n"
}
# A picojoule per toggle, or half that after optimizing for power.
command report_power {-nosplit} {} 0 {
    set micro [expr {$::toggles * ("thrifty" in $::settings ? 500 : 1000) / ($::period * $::unit)}]
    set warning [expr {$::annotated ? "" : "Warning: Design has unannotated primary inputs. (PWR-414)"}]
    return "$warning\n[header power]\nTotal Dynamic Power    = [format %.4f $micro] uW  (100%)\n
Cell Leakage Power     = 250.0000 nW\n1\n"
}

lassign [parse dc_shell {-version -no_home_init} {-f *} 0 $argv] given
if {[dict exists $given -version]} {
    puts "dc_shell version    -  $version"
    exit 1
}
source [dict get $given -f]
