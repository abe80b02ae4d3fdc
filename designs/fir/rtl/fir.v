// A signed FIR filter in transposed form: y[n] = h[0] x[n] + ... + h[TAPS-1] x[n-TAPS+1].
//
// Load h[0] first, one coefficient for each cycle with `load` high. The pipeline moves only
// with a sample: in the cycle after x[n] is taken, `out_valid` is high and `out_data` is y[n-1].
`default_nettype none

module fir #(
    parameter TAPS  = 8,
    parameter WIDTH = 8   // of a sample and of a coefficient
) (
    input  wire                                   clk,
    input  wire                                   rst,
    input  wire                                   load,
    input  wire signed [WIDTH-1:0]                coefficient,
    input  wire                                   in_valid,
    input  wire signed [WIDTH-1:0]                in_data,
    output reg                                    out_valid,
    output wire signed [2*WIDTH+$clog2(TAPS)-1:0] out_data     // wide enough never to overflow
);
    localparam SUM_WIDTH = 2 * WIDTH + $clog2(TAPS);

    // Coefficients and sums both enter at the far end and move towards tap 0.
    wire [WIDTH-1:0]     h   [0:TAPS];
    wire [SUM_WIDTH-1:0] sum [0:TAPS];
    assign h[TAPS]   = coefficient;
    assign sum[TAPS] = 0;
    assign out_data  = sum[0];

    genvar t;
    generate
        for (t = 0; t < TAPS; t = t + 1) begin : taps
            reg [WIDTH-1:0] held;
            assign h[t] = held;

            always @(posedge clk) begin
                if (rst) held <= 0;
                else if (load) held <= h[t+1];
            end

            mac #(.WIDTH(WIDTH), .SUM_WIDTH(SUM_WIDTH)) tap (
                .clk(clk), .rst(rst), .step(in_valid),
                .sample(in_data), .coefficient(held), .sum_in(sum[t+1]), .sum_out(sum[t])
            );
        end
    endgenerate

    always @(posedge clk) out_valid <= in_valid && !rst;
endmodule

`default_nettype wire
