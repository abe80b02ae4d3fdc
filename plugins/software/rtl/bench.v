// Loads a tape, runs it on the core, and counts. machine.py describes the files.
module xbench_bench (
    input clock,
    output reg done = 0,
    input [31:0] tape_word,
    input tape_left,
    output reg tape_taken = 0,
    output reg [31:0] out_word = 0,
    output reg out_written = 0,
    output reg [163:0] events_word = 0,
    output reg events_written = 0
);
    localparam [3:0] DONE = 0, MEASURED = 1, ILLEGAL = 2, BAD_ADDRESS = 3, LIMIT = 4;
    localparam [3:0] STACK_OVERFLOW = 5, EXIT = 6;
    localparam [31:0] CODE = 32'h1000_0000, RAM = 32'h2000_0000, PORT = 32'h4000_0000;
    localparam HEADER_WORDS = 7, DATA_INDEX = 3 << 18;

    reg running = 0;
    reg [31:0] read_data = 0;
    wire trap, read, write, retired;
    wire [31:0] address, write_data, pc, instruction, result;
    wire [3:0] write_lanes;
    wire [4:0] destination;

    `XBENCH_DESIGN core (
        .clk(clock), .resetn(running), .trap(trap),
        .retired(retired), .pc(pc), .instruction(instruction),
        .destination(destination), .result(result),
        .read(read), .write(write), .address(address),
        .write_data(write_data), .write_lanes(write_lanes), .read_data(read_data)
    );

    wire in_code = address[31:20] == CODE[31:20];
    wire in_ram = address[31:21] == RAM[31:21];
    wire in_port = address[31:5] == PORT[31:5];

    reg [31:0] loaded = 0, code_words = 0, data_words = 0;
    reg [31:0] driver_end = 0, scheme_end = 0, hashing_end = 0;
    reg [47:0] limit = 0;
    wire [31:0] code_index = loaded - HEADER_WORDS, data_index = code_index - code_words;

    // Code, then RAM. One port serves all, which keeps the simulation quick.
    reg [31:0] memory[0:(1 << 20) - 1];
    wire loads_code = code_index < code_words, loads_data = data_index < data_words;
    wire [19:0] index = running ? {in_ram, address[20:2]} : loads_code ? code_index : DATA_INDEX + data_index;
    wire [31:0] held = memory[index];
    wire [31:0] mask = {{8{write_lanes[3]}}, {8{write_lanes[2]}}, {8{write_lanes[1]}}, {8{write_lanes[0]}}};
    wire stores = running ? write && in_ram : loaded >= HEADER_WORDS && (loads_code || loads_data);
    always @(posedge clock) if (stores) memory[index] <= running ? held & ~mask | write_data & mask : tape_word;

    reg [47:0] since_port = 0, elapsed = 0, count = 0, hashing_count = 0;
    reg [31:0] sp = 0, entry_sp = 0, depth = 0;
    reg was_hashing = 0, trapped = 0;
    wire hashing = pc < hashing_end ? pc >= scheme_end : was_hashing;
    wire [31:0] new_sp = destination == 2 ? result : sp;

    task log(input [3:0] kind, input [47:0] first, input [47:0] second, input [63:0] rest);
        begin
            events_word <= {kind, first, second, rest};
            events_written <= 1;
            done <= kind != MEASURED;
        end
    endtask

    always @(posedge clock) begin
        tape_taken <= 0;
        out_written <= 0;
        events_written <= 0;
        if (!running) begin
            loaded <= loaded + 1;
            tape_taken <= 1;
            case (loaded)
                0: limit[31:0] <= tape_word;
                1: limit[47:32] <= tape_word[15:0];
                2: driver_end <= tape_word;
                3: scheme_end <= tape_word;
                4: hashing_end <= tape_word;
                5: code_words <= tape_word;
                6: data_words <= tape_word;
                default: if (!stores) {running, tape_taken} <= 2'b10;
            endcase
        end else begin
            since_port <= since_port + 1;
            // An instruction lasts until the next one is launched.
            elapsed <= retired ? 1 : elapsed + 1;
            if (retired) begin
                sp <= new_sp;
                was_hashing <= hashing;
                if (hashing) hashing_count <= hashing_count + elapsed;
                if (pc < driver_end) entry_sp <= new_sp;
                else begin
                    count <= count + elapsed;
                    if (new_sp < entry_sp && entry_sp - new_sp > depth) depth <= entry_sp - new_sp;
                end
            end

            if (read && (in_code || in_ram)) read_data <= held;
            else if (read && in_port) {since_port, tape_taken, read_data} <= {48'b0, 1'b1, tape_word};
            else if (write && in_port) begin
                since_port <= 0;
                case (address[4:2])
                    0: {out_written, out_word} <= {1'b1, write_data};
                    1: {count, hashing_count, depth} <= 0;
                    2: log(MEASURED, count, hashing_count, {depth, since_port[31:0] - count[31:0]});
                    3: log(EXIT, pc, write_data, 0);
                    4: log(DONE, pc, 0, 0);
                    default: log(BAD_ADDRESS, pc, address, 0);
                endcase
            end else if (read || write && !in_ram) log(BAD_ADDRESS, pc, address, 0);

            // The core names the instruction one cycle after it traps.
            trapped <= trap;
            if (trapped) log(ILLEGAL, pc, instruction, 0);
            else if (retired && destination == 2 && result < RAM) log(STACK_OVERFLOW, pc, result, 0);
            else if (since_port > limit) log(LIMIT, pc, 0, 0);
        end
    end
endmodule
