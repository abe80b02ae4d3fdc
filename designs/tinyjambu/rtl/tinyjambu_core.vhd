-- TinyJAMBU-128. lwc_front_end.vhd describes the ports.
--
-- Every word of nonce, associated data, text or tag goes through the same three actions:
-- add its frame bits, permute, exchange the word.
library ieee;
use ieee.std_logic_1164.all;
use work.tinyjambu_pkg.all;

entity tinyjambu_core is
    generic (STEPS_PER_CYCLE : positive := 32);
    port (
        clk       : in  std_logic;
        clear     : in  std_logic;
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

architecture rtl of tinyjambu_core is
    constant SLICE_COUNT : positive := 128 / STEPS_PER_CYCLE;
    constant LONG_CYCLES : positive := LONG_STEPS / STEPS_PER_CYCLE;

    -- The short permutation starts late. It skips whole keys, so it still starts at key bit 0.
    constant SHORT_START : positive := (LONG_STEPS - SHORT_STEPS) / STEPS_PER_CYCLE;

    type phase_t  is (KEY_SETUP, NONCE, AD, PAYLOAD, TAG_FIRST, TAG_SECOND);
    type action_t is (FRAME, PERMUTE, EXCHANGE);
    type slices_t is array (0 to SLICE_COUNT - 1) of std_logic_vector(STEPS_PER_CYCLE - 1 downto 0);

    signal phase      : phase_t;
    signal action     : action_t;
    signal cycle      : natural range 0 to LONG_CYCLES - 1;
    signal nonce_word : natural range 0 to NONCE_WORDS - 1;
    signal state      : state_t;

    signal key_bits   : state_t;
    signal key_slices : slices_t;
    signal frame_bits : std_logic_vector(2 downto 0);
    signal odd_bytes  : std_logic_vector(1 downto 0);
    signal keystream  : word_t;
    signal plaintext  : word_t;
    signal in_string  : boolean;
    signal in_tag     : boolean;
    signal empty_word : boolean;
begin
    assert 32 mod STEPS_PER_CYCLE = 0 report "STEPS_PER_CYCLE must divide 32" severity failure;

    key_bits <= swap_bytes(key);
    slices : for i in key_slices'range generate
        key_slices(i) <= key_bits((i + 1) * STEPS_PER_CYCLE - 1 downto i * STEPS_PER_CYCLE);
    end generate;

    in_string  <= phase = AD or phase = PAYLOAD;
    in_tag     <= phase = TAG_FIRST or phase = TAG_SECOND;
    empty_word <= in_string and in_keep(3) = '0';  -- ends its string with no permutation

    frame_bits <= "001" when phase = NONCE else
                  "011" when phase = AD else
                  "101" when phase = PAYLOAD else
                  "111";
    odd_bytes <= "11" when in_keep = "1110" else
                 "10" when in_keep = "1100" else
                 "01" when in_keep = "1000" else
                 "00";

    keystream <= swap_bytes(state(95 downto 64));
    plaintext <= in_data xor (keystream and byte_mask(in_keep)) when in_cipher = '1' else in_data;

    in_ready  <= '1' when (action = EXCHANGE and not in_tag) or (action = FRAME and empty_word)
                 else '0';
    out_valid <= '1' when action = EXCHANGE and in_tag else '0';
    out_data  <= keystream;

    process (clk)
        procedure end_string is
        begin
            if phase = AD then
                phase <= PAYLOAD;
            else
                phase <= TAG_FIRST;
            end if;
        end procedure;
    begin
        if rising_edge(clk) then
            case action is
                when FRAME =>
                    if phase = PAYLOAD or phase = TAG_FIRST then
                        cycle <= 0;
                    else
                        cycle <= SHORT_START;
                    end if;
                    if in_valid = '1' and empty_word then
                        end_string;
                    elsif in_valid = '1' or not in_string then
                        state(38 downto 36) <= state(38 downto 36) xor frame_bits;
                        action <= PERMUTE;
                    end if;

                when PERMUTE =>
                    state <= advance(state, key_slices(cycle mod SLICE_COUNT));
                    if cycle /= LONG_CYCLES - 1 then
                        cycle <= cycle + 1;
                    elsif phase = KEY_SETUP then
                        phase  <= NONCE;
                        action <= FRAME;
                    else
                        action <= EXCHANGE;
                    end if;

                when EXCHANGE =>
                    if in_tag then
                        if out_ready = '1' then
                            phase  <= TAG_SECOND;
                            action <= FRAME;
                        end if;
                    elsif in_valid = '1' then
                        state(127 downto 96) <= state(127 downto 96) xor swap_bytes(plaintext);
                        state(33 downto 32)  <= state(33 downto 32) xor odd_bytes;
                        action <= FRAME;
                        if in_string then
                            if in_keep(0) = '0' then
                                end_string;
                            end if;
                        elsif nonce_word = NONCE_WORDS - 1 then
                            phase <= AD;
                        else
                            nonce_word <= nonce_word + 1;
                        end if;
                    end if;
            end case;

            if clear = '1' then
                phase      <= KEY_SETUP;
                action     <= PERMUTE;
                cycle      <= 0;
                nonce_word <= 0;
                state      <= (others => '0');
            end if;
        end if;
    end process;
end architecture;
