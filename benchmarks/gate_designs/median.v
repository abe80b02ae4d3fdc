// The median of the last three samples: comparators and multiplexers.
module top #(parameter W = 16) (input clk, input [W-1:0] in, output reg [W-1:0] out);
    reg [W-1:0] first, second, third;
    wire [W-1:0] low, high, capped;

    assign low = first < second ? first : second;
    assign high = first < second ? second : first;
    assign capped = high < third ? high : third;
    always @(posedge clk) first <= in;
    always @(posedge clk) second <= first;
    always @(posedge clk) third <= second;
    always @(posedge clk) out <= low < capped ? capped : low;
endmodule
