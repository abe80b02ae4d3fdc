// One tap: a signed product in one step, added to the running sum in the next.
`default_nettype none

module mac #(
    parameter WIDTH     = 8,
    parameter SUM_WIDTH = 19
) (
    input  wire                        clk,
    input  wire                        rst,
    input  wire                        step,
    input  wire signed [WIDTH-1:0]     sample,
    input  wire        [WIDTH-1:0]     coefficient,  // two's complement
    input  wire signed [SUM_WIDTH-1:0] sum_in,
    output reg  signed [SUM_WIDTH-1:0] sum_out
);
    // Shifts and adds, not `*`, so that every device builds it from LUTs and none from a DSP block.
    // Each row settles one low bit of the product; the coefficient's top bit weighs negative.
    reg signed [2*WIDTH-1:0] next_product, product;
    reg signed [WIDTH:0]     row, partial;
    integer i;

    always @* begin
        row = 0;
        for (i = 0; i < WIDTH; i = i + 1) begin
            partial = coefficient[i] ? sample : 0;
            row = i == WIDTH - 1 ? (row >>> 1) - partial : (row >>> 1) + partial;
            next_product[i] = row[0];
        end
        next_product[2*WIDTH-1:WIDTH] = row[WIDTH:1];
    end

    always @(posedge clk) begin
        if (rst) begin
            product <= 0;
            sum_out <= 0;
        end else if (step) begin
            product <= next_product;
            sum_out <= sum_in + product;
        end
    end
endmodule

`default_nettype wire
