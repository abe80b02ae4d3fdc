// Two rounds of a bitwise permutation: LUT logic alone.
module top #(parameter W = 32) (input clk, input load, input [W-1:0] in, output [W-1:0] out);
    reg [W-1:0] state;
    wire [W-1:0] spread, bent, again, last;

    assign spread = state ^ {state[6:0], state[W-1:7]} ^ {state[18:0], state[W-1:19]};
    assign bent = spread ^ (~{spread[0], spread[W-1:1]} & {spread[1:0], spread[W-1:2]});
    assign again = bent ^ {bent[10:0], bent[W-1:11]} ^ {bent[28:0], bent[W-1:29]};
    assign last = again ^ (~{again[0], again[W-1:1]} & {again[1:0], again[W-1:2]});
    assign out = state;
    always @(posedge clk) state <= load ? in : last;
endmodule
