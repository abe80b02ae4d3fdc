// All of RV32's Zbkb, as a coprocessor that answers at once.
module xbench_zbkb (
    input clk,
    input resetn,
    input pcpi_valid,
    input [31:0] pcpi_insn,
    input [31:0] pcpi_rs1,
    input [31:0] pcpi_rs2,
    output pcpi_wr,
    output reg [31:0] pcpi_rd,
    output pcpi_wait,
    output pcpi_ready
);
    localparam [6:0] OP = 7'b0110011, OP_IMM = 7'b0010011;

    wire [6:0] opcode = pcpi_insn[6:0], funct7 = pcpi_insn[31:25];
    wire [2:0] funct3 = pcpi_insn[14:12];
    wire [4:0] field = pcpi_insn[24:20];

    wire with_inverse = opcode == OP && funct7 == 7'b0100000 && funct3[2] && funct3[1:0] != 2'b01;
    wire packs = opcode == OP && funct7 == 7'b0000100 && (funct3 == 3'b100 || funct3 == 3'b111);
    wire rotates = funct7 == 7'b0110000
        && (opcode == OP && funct3[1:0] == 2'b01 || opcode == OP_IMM && funct3 == 3'b101);
    wire reverses = opcode == OP_IMM && funct7 == 7'b0110100 && funct3 == 3'b101
        && (field == 5'b11000 || field == 5'b00111);
    wire zips = opcode == OP_IMM && funct7 == 7'b0000100 && funct3[1:0] == 2'b01 && field == 5'b01111;

    assign pcpi_ready = pcpi_valid && (with_inverse || packs || rotates || reverses || zips);
    assign pcpi_wr = 1'b1;
    assign pcpi_wait = 1'b0;

    wire on_registers = pcpi_insn[5];
    wire [4:0] right = !on_registers ? field : funct3[2] ? pcpi_rs2[4:0] : -pcpi_rs2[4:0];

    reg [31:0] rotated, bytes_reversed, bits_reversed, zipped, unzipped;
    integer i;
    always @* begin
        rotated = pcpi_rs1;
        for (i = 0; i < 5; i = i + 1)
            if (right[i]) rotated = rotated >> (1 << i) | rotated << (32 - (1 << i));
        for (i = 0; i < 32; i = i + 1) begin
            bytes_reversed[i] = pcpi_rs1[i ^ 24];
            bits_reversed[i] = pcpi_rs1[i ^ 7];
            zipped[i] = pcpi_rs1[i / 2 + i % 2 * 16];
            unzipped[i] = pcpi_rs1[i % 16 * 2 + i / 16];
        end
        // The result counts only for the encodings above, so a few bits tell them apart.
        casez ({funct7[5:4], funct7[2], on_registers, funct3})
            7'b110_?_???: pcpi_rd = rotated;
            7'b111_?_???: pcpi_rd = field[4] ? bytes_reversed : bits_reversed;
            7'b10?_?_?0?: pcpi_rd = ~(pcpi_rs1 ^ pcpi_rs2);
            7'b10?_?_?10: pcpi_rd = pcpi_rs1 | ~pcpi_rs2;
            7'b10?_?_?11: pcpi_rd = pcpi_rs1 & ~pcpi_rs2;
            7'b0??_1_??0: pcpi_rd = {pcpi_rs2[15:0], pcpi_rs1[15:0]};
            7'b0??_1_??1: pcpi_rd = {16'b0, pcpi_rs2[7:0], pcpi_rs1[7:0]};
            default: pcpi_rd = funct3[2] ? unzipped : zipped;
        endcase
    end
endmodule
