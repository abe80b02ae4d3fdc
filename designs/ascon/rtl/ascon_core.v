// Ascon encryption and hashing, one 32-bit word or ROUNDS_PER_CYCLE rounds in a cycle.
// lwc_front_end.v describes the ports.
//
// The state is held as a string of 40 bytes, first byte on top. It starts as zeros, and
// is loaded, like everything else, by an XOR into some of its words.
`default_nettype none

module ascon_core #(
    parameter ALGORITHM        = "Ascon-128",  // or "Ascon-128a" or "Ascon-AEAD128"
    parameter ROUNDS_PER_CYCLE = 1
) (
    input  wire         clk,
    input  wire         clear,
    input  wire         hash,
    input  wire [127:0] key,
    input  wire [31:0]  in_data,
    input  wire [3:0]   in_keep,
    input  wire         in_cipher,
    input  wire         in_valid,
    output wire         in_ready,
    output wire [31:0]  out_data,
    output wire         out_valid,
    input  wire         out_ready
);
    // SP 800-232 differs from Ascon-128a in its constants and its little-endian lanes.
    localparam STANDARD     = ALGORITHM == "Ascon-AEAD128";
    localparam WIDE         = ALGORITHM == "Ascon-128a" || STANDARD;  // 16-byte blocks, not 8
    localparam BLOCK_ROUNDS = WIDE ? 8 : 6;

    localparam [63:0] AEAD_IV   = STANDARD ? 64'h01008c80_00100000
                                : WIDE     ? 64'h80800c08_00000000 : 64'h80400c06_00000000;
    localparam [63:0] HASH_IV   = STANDARD ? 64'h0200cc00_01080000 : 64'h00400c00_00000100;
    localparam [7:0]  PAD       = STANDARD ? 8'h01 : 8'h80;
    localparam [63:0] SEPARATOR = STANDARD ? 64'h80 : 64'h01;

    // Verilog-2005 has no elaboration errors, so a bad parameter asks for a missing module.
    generate
        if (!WIDE && ALGORITHM != "Ascon-128") begin : bad_algorithm
            ALGORITHM_must_be_Ascon_128_or_128a_or_AEAD128 stop ();
        end
        if (ROUNDS_PER_CYCLE < 1 || 12 % ROUNDS_PER_CYCLE != 0
                || BLOCK_ROUNDS % ROUNDS_PER_CYCLE != 0) begin : bad_rounds
            ROUNDS_PER_CYCLE_must_divide_the_rounds_of_both_permutations stop ();
        end
    endgenerate

    // ---- Control. A phase waits while `permuting` is high.

    localparam [3:0] LOAD       = 4'd0,
                     NONCE      = 4'd1,
                     INIT_KEY   = 4'd2,  // add the key after the first permutation
                     AD         = 4'd3,
                     SEPARATE   = 4'd4,
                     TEXT       = 4'd5,
                     FINAL_KEY  = 4'd6,  // add the key before the last permutation
                     TAG_KEY    = 4'd7,  // and after it
                     TAG        = 4'd8,
                     MESSAGE    = 4'd9,
                     DIGEST     = 4'd10;

    localparam [3:0] BLOCK_START = 12 - BLOCK_ROUNDS;
    localparam [3:0] ROUND_STEP  = ROUNDS_PER_CYCLE;
    localparam [3:0] LAST_ROUND  = 12 - ROUNDS_PER_CYCLE;

    (* fsm_encoding = "one-hot" *)
    reg [3:0] phase;
    reg       permuting;
    reg [3:0] round;
    reg [1:0] index;   // the word within the block, nonce or tag
    reg       has_ad;

    wire absorbing = phase == AD || phase == TEXT || phase == MESSAGE;
    assign in_ready  = !permuting && (absorbing || phase == NONCE);
    assign out_valid = !permuting && (phase == TAG || phase == DIGEST);

    wire string_ends = !in_keep[0];
    wire block_ends  = index[0] && (index[1] || hash || !WIDE);
    wire no_ad       = phase == AD && !has_ad && !in_keep[3];  // empty AD is not even padded

    task permute_from(input [3:0] first_round);
        begin
            permuting <= 1'b1;
            round     <= first_round;
            index     <= 2'd0;
        end
    endtask

    always @(posedge clk) begin
        if (clear) begin
            phase     <= LOAD;
            permuting <= 1'b0;
            round     <= 4'd0;
            index     <= 2'd0;
            has_ad    <= 1'b0;
        end else if (permuting) begin
            round     <= round + ROUND_STEP;
            permuting <= round != LAST_ROUND;
        end else begin
            case (phase)
                LOAD: begin
                    phase <= hash ? MESSAGE : NONCE;
                    if (hash) permute_from(4'd0);
                end
                NONCE: if (in_valid) begin
                    index <= index + 2'd1;
                    if (index == 2'd3) begin
                        permute_from(4'd0);
                        phase <= INIT_KEY;
                    end
                end
                INIT_KEY: phase <= AD;
                AD: if (in_valid) begin
                    has_ad <= 1'b1;
                    if (string_ends) phase <= SEPARATE;
                    else index <= index + 2'd1;
                    if ((string_ends || block_ends) && !no_ad) permute_from(BLOCK_START);
                end
                SEPARATE: phase <= TEXT;
                TEXT: if (in_valid) begin
                    index <= index + 2'd1;
                    if (string_ends) phase <= FINAL_KEY;
                    else if (block_ends) permute_from(BLOCK_START);
                end
                FINAL_KEY: begin
                    permute_from(4'd0);
                    phase <= TAG_KEY;
                end
                TAG_KEY: phase <= TAG;
                TAG: if (out_ready) index <= index + 2'd1;
                MESSAGE: if (in_valid) begin
                    index <= index + 2'd1;
                    if (string_ends) phase <= DIGEST;
                    if (string_ends || block_ends) permute_from(4'd0);
                end
                DIGEST: if (out_ready) begin
                    index <= index + 2'd1;
                    if (block_ends) permute_from(4'd0);
                end
                default: phase <= LOAD;
            endcase
        end
    end

    // ---- The permutation.

    reg [319:0] state;

    // Turns the string of bytes into five lanes, and back. It is only wiring.
    function [319:0] reorder(input [319:0] bytes);
        integer i;
        begin
            reorder = bytes;
            if (STANDARD)
                for (i = 0; i < 40; i = i + 1) reorder[8*i +: 8] = bytes[8*(i ^ 7) +: 8];
        end
    endfunction

    wire [319:0] stage [0:ROUNDS_PER_CYCLE];
    assign stage[0] = reorder(state);
    wire [319:0] permuted = reorder(stage[ROUNDS_PER_CYCLE]);

    genvar r;
    generate
        for (r = 0; r < ROUNDS_PER_CYCLE; r = r + 1) begin : rounds
            localparam [3:0] OFFSET = r;
            ascon_round step (.number(round + OFFSET), .state_in(stage[r]), .state_out(stage[r+1]));
        end
    endgenerate

    // ---- The XOR. `addend` is right only in the words that `write` picks, which saves gates.

    wire [3:0]  pad_at = {1'b1, in_keep[3:1]} & ~in_keep;
    wire [31:0] padded = in_data | {PAD & {8{pad_at[3]}}, PAD & {8{pad_at[2]}},
                                    PAD & {8{pad_at[1]}}, PAD & {8{pad_at[0]}}};

    wire [63:0] data = {2{padded}};
    wire [63:0] iv   = hash ? HASH_IV : AEAD_IV;
    wire [63:0] k0   = key[127:64];
    wire [63:0] k1   = key[63:0];

    wire [319:0] addend = {
        phase == LOAD ? iv : data,
        phase == LOAD || !WIDE ? k0 : data,
        phase == LOAD || !WIDE ? k1 : k0,
        phase == NONCE ? data : WIDE && phase == FINAL_KEY ? k1 : k0,
        phase == NONCE ? data : phase == SEPARATE ? SEPARATOR : k1
    };

    wire [3:0] arriving = {4{in_valid && !no_ad}} & (4'b1000 >> index);
    reg  [9:0] write;

    always @* begin
        case (phase)
            LOAD:              write = hash ? 10'b11_00_00_00_00 : 10'b11_11_11_00_00;
            NONCE:             write = {6'd0, arriving};
            INIT_KEY, TAG_KEY: write = 10'b00_00_00_11_11;
            AD, TEXT, MESSAGE: write = {arriving[3:2], WIDE ? arriving[1:0] : 2'b00, 6'd0};
            SEPARATE:          write = 10'b00_00_00_00_01;
            FINAL_KEY:         write = WIDE ? 10'b00_00_11_11_00 : 10'b00_11_11_00_00;
            default:           write = 10'd0;
        endcase
    end

    // Ciphertext replaces the bytes that plaintext would be added to.
    wire [3:0]   replace  = in_keep & {4{in_cipher}};
    wire [31:0]  dropped  = {{8{replace[3]}}, {8{replace[2]}}, {8{replace[1]}}, {8{replace[0]}}};
    wire [319:0] retained = state & ~{{2{dropped}}, WIDE ? {2{dropped}} : 64'd0, 192'd0};

    wire [319:0] next_state = permuting ? permuted : retained ^ addend;
    integer w;

    always @(posedge clk) begin
        for (w = 0; w < 10; w = w + 1) begin
            if (clear) state[32*w +: 32] <= 32'd0;
            else if (permuting || write[w]) state[32*w +: 32] <= next_state[32*w +: 32];
        end
    end

    // The keystream and the digest come from the start of the state, the tag from its end.
    wire [127:0] window = phase == TAG ? state[127:0]
                        : WIDE         ? state[319:192] : {2{state[319:256]}};
    assign out_data = window[{~index, 5'd0} +: 32];
endmodule

`default_nettype wire
