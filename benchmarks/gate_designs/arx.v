// Add, rotate and xor, with one carry chain on the critical path.
module top #(parameter W = 24) (input clk, input load, input [W-1:0] in, output [W-1:0] out);
    reg [W-1:0] left, right, key;
    wire [W-1:0] turned, sum, mixed, other;

    assign turned = {left[7:0], left[W-1:8]};
    assign sum = turned + right;
    assign mixed = sum ^ key;
    assign other = {right[W-4:0], right[W-1:W-3]} ^ mixed;
    assign out = left;
    always @(posedge clk) left <= load ? in : mixed;
    always @(posedge clk) right <= load ? left : other;
    always @(posedge clk) key <= load ? right : {key[W-2:0], key[W-1] ^ key[4]};
endmodule
