// Plays stimulus.hex into the filter, a line a cycle, and prints each valid output.
module fir_tb;
    parameter TAPS = 8, WIDTH = 8, CYCLES = 1;

    reg [WIDTH+2:0] stimulus [0:CYCLES-1];
    reg             clk = 0, rst, load, in_valid;
    reg [WIDTH-1:0] value;
    wire            out_valid;
    integer         cycle;

    fir #(.TAPS(TAPS), .WIDTH(WIDTH)) filter (
        .clk(clk), .rst(rst), .load(load), .coefficient(value),
        .in_valid(in_valid), .in_data(value), .out_valid(out_valid), .out_data()
    );

    initial begin
        $readmemh("stimulus.hex", stimulus);
        for (cycle = 0; cycle < CYCLES; cycle = cycle + 1) begin
            {rst, load, in_valid, value} = stimulus[cycle];
            #1 clk = 1;
            #1 clk = 0;
            if (out_valid !== 1'b0) $display("%0d", filter.out_data);
        end
    end
endmodule
