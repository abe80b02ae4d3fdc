-- Xoodyak (final round) encryption and hashing, one lane or ROUNDS_PER_CYCLE rounds in a cycle.
-- lwc_front_end.v describes the ports.
--
-- Between messages the state is all zeros.
library ieee;
use ieee.std_logic_1164.all;
use work.xoodoo_pkg.all;

entity xoodyak_core is
    generic (ROUNDS_PER_CYCLE : positive := 1);
    port (
        clk       : in  std_logic;
        clear     : in  std_logic;
        hash      : in  std_logic;
        key       : in  std_logic_vector(127 downto 0);
        in_data   : in  word_t;
        in_keep   : in  std_logic_vector(3 downto 0);
        in_cipher : in  std_logic;
        in_valid  : in  std_logic;
        in_ready  : out std_logic;
        out_data  : out word_t;
        out_valid : out std_logic;
        out_ready : in  std_logic
    );
end entity;

architecture rtl of xoodyak_core is
    constant CYCLES : positive := ROUNDS / ROUNDS_PER_CYCLE;

    -- Block sizes, in lanes.
    constant AD_LANES   : positive := 11;
    constant TEXT_LANES : positive := 6;
    constant HASH_LANES : positive := 4;

    -- The first block is the key, the nonce, the nonce's length and the padding.
    constant KEY_LANES    : positive := 4;
    constant NONCE_END    : positive := 8;
    constant NONCE_SUFFIX : word_t   := x"00000110";
    constant PADDING      : word_t   := x"00000001";

    -- Colours go into the state's last byte, and keep the kinds of block apart.
    subtype colour_t is std_logic_vector(7 downto 0);
    constant NO_COLOUR      : colour_t := x"00";
    constant HASH_COLOUR    : colour_t := x"01";
    constant KEY_COLOUR     : colour_t := x"02";
    constant AD_COLOUR      : colour_t := x"03";
    constant SQUEEZE_COLOUR : colour_t := x"40";
    constant CRYPT_COLOUR   : colour_t := x"80";

    -- A phase waits while `permuting` is true.
    type phase_t is (LOAD, NONCE, AD, PAYLOAD, MESSAGE, SQUEEZE, SQUEEZE_AGAIN);

    signal phase       : phase_t;
    signal permuting   : boolean;
    signal cycle       : natural range 0 to CYCLES - 1;
    signal index       : natural range 0 to AD_LANES;
    signal first_block : boolean;
    signal block_full  : boolean;  -- only its padding is left to add
    signal state       : state_t;

    signal absorbing, string_ends, block_ends : boolean;
    signal data, replaced, pad                : word_t;
    signal opening, closing                   : colour_t;
begin
    assert ROUNDS mod ROUNDS_PER_CYCLE = 0
        report "ROUNDS_PER_CYCLE must divide 12" severity failure;

    -- After a full block, the next word tells whether the string goes on. It is taken only if
    -- it is empty; otherwise it waits for the next block.
    absorbing   <= phase = AD or phase = PAYLOAD or phase = MESSAGE;
    string_ends <= in_keep(3) = '0' when block_full else in_keep(0) = '0';
    block_ends  <= absorbing and in_valid = '1' and (block_full or in_keep(0) = '0');

    in_ready  <= '0' when permuting or (block_full and in_keep(3) = '1') else
                 '1' when absorbing or phase = NONCE else
                 '0';
    out_valid <= '1' when phase = SQUEEZE and not permuting else '0';

    with index mod 8 select out_data <=
        swap_bytes(state(0)) when 0,
        swap_bytes(state(1)) when 1,
        swap_bytes(state(2)) when 2,
        swap_bytes(state(3)) when 3,
        swap_bytes(state(4)) when 4,
        swap_bytes(state(5)) when others;

    pad <= (0      => not in_keep(3),
            8      => in_keep(3) and not in_keep(2),
            16     => in_keep(2) and not in_keep(1),
            24     => in_keep(1) and not in_keep(0),
            others => '0');
    data <= PADDING when block_full else swap_bytes(in_data) or pad;

    -- Ciphertext replaces the bytes that plaintext would be added to.
    bytes : for i in 0 to 3 generate
        replaced(8 * i + 7 downto 8 * i) <= (others => in_cipher and in_keep(3 - i));
    end generate;

    opening <= KEY_COLOUR  when phase = LOAD else
               AD_COLOUR   when phase = AD and first_block else
               HASH_COLOUR when phase = MESSAGE and first_block else
               NO_COLOUR;
    closing <= CRYPT_COLOUR   when phase = AD and string_ends else
               SQUEEZE_COLOUR when phase = PAYLOAD and string_ends else
               NO_COLOUR;

    control : process (clk)
        procedure permute is
        begin
            permuting  <= true;
            index      <= 0;
            block_full <= false;
        end procedure;
    begin
        if rising_edge(clk) then
            if clear = '1' then
                phase       <= LOAD;
                permuting   <= false;
                cycle       <= 0;
                index       <= 0;
                first_block <= true;
                block_full  <= false;
            elsif permuting then
                if cycle = CYCLES - 1 then
                    permuting <= false;
                    cycle     <= 0;
                else
                    cycle <= cycle + 1;
                end if;
            else
                case phase is
                    when LOAD =>
                        if hash = '1' then
                            phase <= MESSAGE;
                        else
                            phase <= NONCE;
                            index <= KEY_LANES;
                        end if;

                    when NONCE =>
                        if in_valid = '1' and index = NONCE_END - 1 then
                            permute;
                            phase <= AD;
                        elsif in_valid = '1' then
                            index <= index + 1;
                        end if;

                    when AD | PAYLOAD | MESSAGE =>
                        if block_ends then
                            permute;
                            first_block <= false;
                            if string_ends and phase = AD then
                                phase <= PAYLOAD;
                            elsif string_ends then
                                phase <= SQUEEZE;
                            end if;
                        elsif in_valid = '1' then
                            index      <= index + 1;
                            block_full <= (phase = AD and index = AD_LANES - 1)
                                       or (phase = PAYLOAD and index = TEXT_LANES - 1)
                                       or (phase = MESSAGE and index = HASH_LANES - 1);
                        end if;

                    -- A tag is one block. A digest is two, with an empty block absorbed between.
                    when SQUEEZE =>
                        if out_ready = '1' and index = HASH_LANES - 1 then
                            phase      <= SQUEEZE_AGAIN;
                            index      <= 0;
                            block_full <= true;
                        elsif out_ready = '1' then
                            index <= index + 1;
                        end if;

                    when SQUEEZE_AGAIN =>
                        permute;
                        phase <= SQUEEZE;
                end case;
            end if;
        end if;
    end process;

    datapath : process (clk)
        variable permuted : state_t;
        variable writing  : boolean;
        variable loading  : boolean;
    begin
        if rising_edge(clk) then
            permuted := state;
            for r in 0 to ROUNDS_PER_CYCLE - 1 loop
                permuted := xoodoo_round(permuted, ROUND_CONSTANTS(cycle * ROUNDS_PER_CYCLE + r));
            end loop;

            loading := phase = LOAD and hash = '0';
            writing := ((absorbing or phase = NONCE) and in_valid = '1') or phase = SQUEEZE_AGAIN;

            for i in 0 to AD_LANES - 1 loop
                if writing and index = i then
                    if i < TEXT_LANES then
                        state(i) <= (state(i) and not replaced) xor data;
                    else
                        state(i) <= state(i) xor data;
                    end if;
                end if;
            end loop;

            if loading then
                for i in 0 to KEY_LANES - 1 loop
                    state(i) <= swap_bytes(key(127 - 32 * i downto 96 - 32 * i));
                end loop;
                state(NONCE_END) <= NONCE_SUFFIX;
            end if;

            -- The last lane takes no data, only the padding of a full block and the colours.
            if loading or block_ends then
                state(AD_LANES) <= state(AD_LANES) xor ((opening xor closing) & x"000000");
                if index = AD_LANES then
                    state(AD_LANES)(0) <= not state(AD_LANES)(0);
                end if;
            end if;

            if permuting then
                state <= permuted;
            end if;
            if clear = '1' then
                state <= (others => (others => '0'));
            end if;
        end if;
    end process;
end architecture;
