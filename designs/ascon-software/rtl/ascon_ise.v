// Ascon's linear layer as two instructions on the custom-0 opcode, for PicoRV32's coprocessor port.
// rs1 and rs2 are a lane's low and high half, funct7 is the lane's number, and funct3 says which
// half of the result rd gets: 0 the low one, 1 the high one.
module ascon_ise (
    input clk,
    input resetn,
    input pcpi_valid,
    input [31:0] pcpi_insn,
    input [31:0] pcpi_rs1,
    input [31:0] pcpi_rs2,
    output pcpi_wr,
    output [31:0] pcpi_rd,
    output pcpi_wait,
    output pcpi_ready
);
    wire is_ours = pcpi_insn[6:0] == 7'b0001011 && pcpi_insn[14:13] == 0;

    // PicoRV32 shows an instruction one cycle before it is valid, so decoding costs no time.
    reg [4:0] is_lane;
    integer lane;
    always @(posedge clk)
        for (lane = 0; lane < 5; lane = lane + 1) is_lane[lane] <= is_ours && pcpi_insn[31:25] == lane;

    assign pcpi_ready = pcpi_valid && is_lane != 0;
    assign pcpi_wr = 1'b1;
    assign pcpi_wait = 1'b0;

    // The high half of the result is the low half of that for the lane turned by 32 bits.
    wire [63:0] x = pcpi_insn[12] ? {pcpi_rs1, pcpi_rs2} : {pcpi_rs2, pcpi_rs1};
    wire [95:0] ring = {x[31:0], x};

    assign pcpi_rd = x[31:0]
        ^ {32{is_lane[0]}} & (ring[19+:32] ^ ring[28+:32])
        ^ {32{is_lane[1]}} & (ring[61+:32] ^ ring[39+:32])
        ^ {32{is_lane[2]}} & (ring[1+:32] ^ ring[6+:32])
        ^ {32{is_lane[3]}} & (ring[10+:32] ^ ring[17+:32])
        ^ {32{is_lane[4]}} & (ring[7+:32] ^ ring[41+:32]);
endmodule
