// One round of the Ascon permutation. The state is {x0, x1, x2, x3, x4}.
`default_nettype none

module ascon_round (
    input  wire [3:0]   number,  // 0 to 11; a shorter permutation starts later
    input  wire [319:0] state_in,
    output reg  [319:0] state_out
);
    function [63:0] diffuse(input [63:0] x, input integer a, input integer b);
        diffuse = x ^ ((x >> a) | (x << (64 - a))) ^ ((x >> b) | (x << (64 - b)));
    endfunction

    reg [63:0] x0, x1, x2, x3, x4;
    reg [63:0] y0, y1, y2, y3, y4;

    always @* begin
        {x0, x1, x2, x3, x4} = state_in;
        x2[7:0] = x2[7:0] ^ {~number, number};

        // The S-box, on all 64 columns at once.
        x0 = x0 ^ x4;
        x4 = x4 ^ x3;
        x2 = x2 ^ x1;
        y0 = x0 ^ (~x1 & x2);
        y1 = x1 ^ (~x2 & x3);
        y2 = x2 ^ (~x3 & x4);
        y3 = x3 ^ (~x4 & x0);
        y4 = x4 ^ (~x0 & x1);

        state_out = {
            diffuse(y0 ^ y4, 19, 28),
            diffuse(y1 ^ y0, 61, 39),
            diffuse(~y2,      1,  6),
            diffuse(y3 ^ y2, 10, 17),
            diffuse(y4,       7, 41)
        };
    end
endmodule

`default_nettype wire
