// An accumulator with a shifter: wide multiplexers, which synthesis maps in many ways.
module top #(parameter W = 16) (input clk, input [2:0] op, input [W-1:0] in, output [W-1:0] out);
    reg [W-1:0] total, operand;
    wire [W-1:0] shifted, added, bitwise, result;

    assign shifted = op[0] ? total << operand[3:0] : total >> operand[3:0];
    assign added = op[0] ? total - operand : total + operand;
    assign bitwise = op[0] ? total & operand : total ^ operand;
    assign result = op[2] ? (op[1] ? shifted : operand) : (op[1] ? bitwise : added);
    assign out = total;
    always @(posedge clk) operand <= in;
    always @(posedge clk) total <= result;
endmodule
