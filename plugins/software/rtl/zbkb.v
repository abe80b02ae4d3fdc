// All of RV32's Zbkb, as a coprocessor that answers at once.
module xbench_zbkb (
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
    localparam [6:0] OP = 7'b0110011, OP_IMM = 7'b0010011;

    wire [6:0] opcode = pcpi_insn[6:0], funct7 = pcpi_insn[31:25];
    wire [2:0] funct3 = pcpi_insn[14:12];
    wire [4:0] field = pcpi_insn[24:20];
    wire [16:0] r_type = {funct7, funct3, opcode};
    wire [21:0] unary = {field, r_type};

    // PicoRV32 shows an instruction one cycle before it is valid, so decoding costs no time.
    reg is_andn, is_orn, is_xnor, is_pack, is_packh, is_rol, is_ror, is_rori;
    reg is_rev8, is_brev8, is_zip, is_unzip;
    always @(posedge clk) begin
        is_andn <= r_type == {7'b0100000, 3'b111, OP};
        is_orn <= r_type == {7'b0100000, 3'b110, OP};
        is_xnor <= r_type == {7'b0100000, 3'b100, OP};
        is_pack <= r_type == {7'b0000100, 3'b100, OP};
        is_packh <= r_type == {7'b0000100, 3'b111, OP};
        is_rol <= r_type == {7'b0110000, 3'b001, OP};
        is_ror <= r_type == {7'b0110000, 3'b101, OP};
        is_rori <= r_type == {7'b0110000, 3'b101, OP_IMM};
        is_rev8 <= unary == {5'b11000, 7'b0110100, 3'b101, OP_IMM};
        is_brev8 <= unary == {5'b00111, 7'b0110100, 3'b101, OP_IMM};
        is_zip <= unary == {5'b01111, 7'b0000100, 3'b001, OP_IMM};
        is_unzip <= unary == {5'b01111, 7'b0000100, 3'b101, OP_IMM};
    end

    wire rotates = is_rol || is_ror || is_rori;
    assign pcpi_ready = pcpi_valid && (rotates || is_andn || is_orn || is_xnor || is_pack || is_packh
        || is_rev8 || is_brev8 || is_zip || is_unzip);
    assign pcpi_wr = 1'b1;
    assign pcpi_wait = 1'b0;

    // Left by n is right by 1, and then by the inverse of n.
    wire [4:0] right = is_rori ? field : pcpi_rs2[4:0] ^ {5{is_rol}};

    reg [31:0] rotated, permuted;
    integer i;
    always @* begin
        rotated = is_rol ? {pcpi_rs1[0], pcpi_rs1[31:1]} : pcpi_rs1;
        for (i = 0; i < 5; i = i + 1)
            if (right[i]) rotated = rotated >> (1 << i) | rotated << (32 - (1 << i));
        for (i = 0; i < 32; i = i + 1)
            permuted[i] = is_rev8 && pcpi_rs1[i ^ 24] || is_brev8 && pcpi_rs1[i ^ 7]
                || is_zip && pcpi_rs1[i / 2 + i % 2 * 16] || is_unzip && pcpi_rs1[i % 16 * 2 + i / 16];
    end

    assign pcpi_rd = {32{rotates}} & rotated | permuted
        | {32{is_andn}} & pcpi_rs1 & ~pcpi_rs2
        | {32{is_orn}} & (pcpi_rs1 | ~pcpi_rs2)
        | {32{is_xnor}} & ~(pcpi_rs1 ^ pcpi_rs2)
        | {32{is_pack}} & {pcpi_rs2[15:0], pcpi_rs1[15:0]}
        | {32{is_packh}} & {16'b0, pcpi_rs2[7:0], pcpi_rs1[7:0]};
endmodule
